"""The words that hold a sentence together, without apostrophes. Each has a line of English, Spanish, French, German."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("""
    no not nor without except excluding dont never avoid skip hate allergic
    sin ni salvo
    sans pas sauf
    ohne kein keine keinen nicht ausser
""")

# These end a wish, and a negation too.
CONJUNCTIONS = _words("""
    and but just only instead & +
    y pero
    et mais
    und aber sondern
""")

# These end a wish.
SEPARATORS = _words("""
    or with near then after before beside next in at by also plus
    o con cerca luego después
    ou avec près puis
    oder mit dann danach nahe neben
""")

DEGREES = _words("too very so muy demasiado trop zu")

DETERMINERS = _words("""
    a an the my our some
    un una el la los las mi mis
    une le les du ma mon mes
    ein eine einen das der die den mein meine meinen
""")

_OTHERS = _words("""
    - about afterwards am any anything are around be best buy can cheap close could day decent do does everything find
    finally first for from get go going good grab great have hello here hi how i id ill im is it its later lets like
    look looking love maybe me nearby nearest need nice now of on perhaps place places please really see show something
    somewhere spot take thanks that there to today tonight town try us visit want we wed what where which would you
    al algo busco buscar comprar de del donde dónde en es está hacer hay ir lugar más necesito para por puedo que quiero
    quisiera sitio tengo tomar ver visitar
    à acheter ai aimerais aller au aux besoin chose cherche des endroit est faire il je ne nous où peux pour prendre
    proche quelque sont trouver veux visiter voir voudrais
    besuchen bitte brauche es etwas finde für gehen gibt habe ich im ins ist kann kaufen möchte nächste nähe suche vom
    von will wir wo zum zur
""")

ALL = NEGATIONS | CONJUNCTIONS | SEPARATORS | DEGREES | DETERMINERS | _OTHERS
