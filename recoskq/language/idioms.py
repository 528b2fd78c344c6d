"""Turns of phrase that do not mean what their words do, in English, Spanish, French and German."""

import re

from recoskq.language import small_words


def _any(choices: str) -> str:
    """A pattern for any of the choices, as whole words. `_` stands for a space, and an apostrophe may be left out."""
    return rf"\b(?:{'|'.join(choices.split())})\b".replace("_", " ").replace("'", r"[\x27’]?")


_ARTICLE = _any("an? un[ae]? ein(?:e[mnr]?)?")
_OPENER = _any(" ".join(sorted(small_words.DETERMINERS | small_words.COUNTS)) + r" \d+ young little small \w+köpfige")
_NOT = _any("(?:do|does|did|ca|could|would|wo|is|are)n't (?:can)?not no")
_CHILD = _any("""
    kids? child(?:ren)? sons? daughters? toddlers? baby teenagers? hij[oa]s? niñ[oa]s? enfants? fils filles?
    kind(?:ern?)? sohn tochter
""")
_ADULT = _any("""
    me i family couple group adults? people wife husband partner (?:boy|girl)?friends? parents mother father m[ou]m dad
    yo familia pareja grupo adultos mujer marido moi famille groupe adultes femme mari
    ich familie paar gruppe erwachsene frau mann
""")
_PERSON = rf"(?:{_OPENER} ){{0,3}}(?:{_CHILD}|{_ADULT})(?: (?:of|de) {_OPENER})?"
_PARTY = rf"{_PERSON}(?: {_any('and with y con et avec und mit')} {_PERSON}){{0,3}}"
_I_AM = _any(r"i_am i'm we_are we[\x27’]re soy somos je_suis nous_sommes on_est ich_bin wir_sind")
_TRADE = _any("m[ée]dic[oa] dentista estudiante médecin dentiste étudiante? arzt ärztin zahnarzt student(?:in)?")
_DIET = _any(r"v[eé]g\w+ co?eliac bit little poco peu bisschen")
_SEEKING = _any("looking searching who busc(?:ando|amos|an?) qui cherch(?:e|ons|ent) such(?:e|en|t)")
_VERB = _any("""
    is are has have wants? needs? loves? likes? hates? would (?:do|does|is|ca)n't
    est[áa]n? tienen? quieren? queremos necesitan? est sont a_(?:mal|faim|de|besoin) ont veut veulent voulons
    ist sind hat haben will wollen möchten? braucht brauchen
""")
_PASTIME = rf"(?: \w+){{0,2}} {_any('to_do bored fun activit(?:y|ies) entertain(?:ment|ing) hacer faire unternehmen')}"
_ENDS = rf"(?=\s*$| {_SEEKING}| {_any('and but so i we with from on in visiting y et und')})"

# Who speaks, where they are, and who has the wish. "The kids need something to do" is a wish for them, though.
_ONESELF = (
    rf"(?i)(?:{_I_AM}|{_any('(?:i|we)_have (?:here|travell?ing)_with tengo tenemos')}|^as) {_PARTY}{_ENDS}"
    rf"|{_I_AM} (?:(?:{_ARTICLE} )?{_TRADE}|{_ARTICLE} (?!{_DIET})\w+){_ENDS}"
    rf"|{_I_AM} (?:staying )?(?:at|in) (?:the|my|our|an?)(?: \w+){{1,2}}?{_ENDS}"
    rf"|(?:^|{_any('and but because')} )(?!(?:i|ich) (?!and|und)){_PARTY}(?= (?:{_SEEKING}|{_VERB})(?!{_PASTIME}))"
    rf"|\btake {_PARTY}(?= to {_OPENER})"
)

_SEEMS_NEGATED = _any(rf"""
    {_NOT}_(?:really_)?(?:know|sure|idea|clue|mind|wait|decide|matter|far|only) wouldn't_say_no_to
    (?:can't|can_?not|couldn't)_(?:(?:seem_to_)?find|(?:\w+_){{1,2}}without) (?<!i_)(?:don't|do_not)_(?:forget|miss)
    (?:do|is|are|ca|could|wo)n't_(?:there|you|i|we) (?:is|are)_there_(?:not|no) why_not
    no_(?:sé|se_d[oó]nde|sabemos|encuentro|encontramos|hay|lejos|s[oó]lo) por_qué_no
    (?:sais|savons|trouve|trouvons|a-t-il|pourquoi)_pas pas_(?:loin|seulement)
    (?:wei(?:ß|ss)|wissen|warum)_nicht (?:finden?|gibt_es|gibt's)_(?:hier_)?kein\w* keine_ahnung nicht_(?:weit|nur)
""")
_INSTEAD = _any("""
    instead_of (?:rather|other)_than en_(?:vez|lugar)_del? au_lieu_d[eu]? plutôt_que? (?:an)?statt anstelle
""")
_I_WANT = _any("""
    (?:i|we)_(?:just_)?(?:need|want) (?:i|we)(?:'d|_would)_like je_(?:veux|voudrais|cherche)
    ich_(?:brauche|suche|möchte) (?:möchte|suche)_ich
""")

# In this order, each becomes words that the splitter knows. They are compiled only when a sentence needs them.
_PLAINER = [
    (rf"({_CHILD}) (?:(?:is|are) (?:getting )?bored|wants? (?:to have|something) fun)", r"\1"),
    (_any("doesn't_work does_not_work isn't_working is_not_working"), "is broken"),
    (r"\b(?:is|are)n['’]?t(?= \w+ (?:near|with|by) )", "non"),
    (_SEEMS_NEGATED, "then"),
    (rf"{_INSTEAD}['’ ]({_ARTICLE} \w+)(?= {_ARTICLE})", r"not \1,"),
    (rf"{_INSTEAD}['’]?|\bnon(?= {_OPENER})", "not "),
    (r"\b(?<!\ba )(?:rather|lieber)((?: \S+){1,6}?)(?<!less)(?<!more) (?:than|als)\b", r"\1 not"),
    (
        rf"\b(?:pr[eé]f[eè]re?|prefiero) ((?:{_ARTICLE} )?\w+)(?<!ing) (?:(?:to|[aà])(?= {_ARTICLE})|over\b)",
        r"\1 not",
    ),
    (rf"(?<!think )(?={_I_WANT})", ","),
    # The place that follows is the wish.
    (rf"(?:\b(?:book|r[eé]serv\w+) )?{_any('a_table una_mesa une_table')} (?:at|in|en|dans) (?={_ARTICLE})", ""),
    (r"\b(?:ich bin|we['’]ll)\b", ""),
]


def without_oneself(clause: str) -> tuple[str, list[str]]:
    """The clause with a comma for each thing that it says of the speakers, and those things."""
    return re.sub(_ONESELF, ",", clause), re.findall(_ONESELF, clause)


def plainer(clause: str) -> str:
    """The clause in plain words, with a comma wherever a new one begins."""
    for pattern, words in _PLAINER:
        clause = re.sub(pattern, words, clause, flags=re.IGNORECASE)
    return clause
