"""The words that hold a sentence together, without apostrophes. Each lists English, Spanish, French, German."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("""
    no not nor without except excluding dont never avoid skip hate hates dislike allergic neither
    doesnt didnt isnt arent wont wouldnt cant cannot
    sin ni salvo
    sans pas sauf
    ohne kein keine keinen nicht ausser weder
""")

# These end a wish, and a negation too.
CONJUNCTIONS = _words("""
    and but just only instead because & +
    y pero sino
    et mais
    und aber sondern
""")

ALTERNATIVES = _words("or o ou oder")

# These end a wish, unless company follows: "lunch with my family".
WITH = _words("with con avec mit")

# These end a wish.
SEPARATORS = _words("""
    near then after before beside next in at by also plus
    cerca luego después
    près puis
    dann danach nahe neben
""")

DEGREES = _words("too very so muy demasiado trop zu")

POSSESSIVES = _words("""
    my our
    mi mis
    ma mon mes
    mein meine meinem meinen meiner
""")

COMPANY = POSSESSIVES | _words("friends family amigos familia amis freunden")

DETERMINERS = POSSESSIVES | _words("""
    a an the some
    un una unos unas el la los las
    une le les du
    ein eine einem einen einer das der die dem den
""")

COUNTS = _words("""
    one two three four five few several other another
    dos tres cuatro varios
    deux trois quatre quelques
    zwei drei vier paar
""")

_OTHERS = _words("""
    - about afterwards am any anything are around be best buy can cheap close closest could day decent do does either
    everything finally find first for from get go going good got grab great has have hello here hi how i id ill im is it
    its ive later lets like look looking love maybe me nearby nearest need needs nice now of on perhaps place places
    please really recommend see should show something somewhere spot suggest take tell thanks that there this to today
    tomorrow tonight town try us visit visiting wanna want wants we wed were what where which will would you
    all heres hows know prefer rather than thats theres weve whats wheres who whos why
    al algo barata barato bueno buscamos buscar busco comprar de del donde dónde en encontrar es escuchar está estoy
    favor gustaría hacer hay ir lugar más necesitamos necesito para por puedo que queremos quiero quisiera quizás
    recomienda recomiendas sitio tengo tomar ver visitar
    buscando cuál estamos mejor qué somos
    à acheter ai aimerais aimerait aimerions aller au aux besoin cherche cherchons chose des écouter endroit est faire
    il je merci ne nous où peux pour prendre proche quelque sont sympa trouver veux visiter voir voudrais voudrions
    voulons aime aimons meilleur meilleure plutôt quel quelle qui sommes suis
    besuchen billig bitte brauche brauchen empfehlen es etwas finde für gehen gern gerne gibt günstig gutes habe hören
    ich im ins ist kann kaufen machen möchte möchten nächste nächsten nähe sehen suche suchen vielleicht vom von will
    wir wo wollen zum zur beste besten gibts lieber noch sind was
""")

ALL = NEGATIONS | CONJUNCTIONS | ALTERNATIVES | WITH | SEPARATORS | DEGREES | DETERMINERS | COUNTS | _OTHERS
