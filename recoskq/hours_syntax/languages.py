"""Puts hours that are written in French, Spanish, German or Italian into the English words of the syntax."""

import re

from recoskq.hours_syntax.days import WEEKDAY

_WORDS = {
    "Mo": "lun|lundis?|lunes|luned[iì]|montags?",
    "Tu": "mardis?|martes|marted[iì]|dienstags?",
    "We": "mer|mercredis?|mi[eé]|mi[eé]rcoles|mercoled[iì]|mittwochs?",
    "Th": "jeu|jeudis?|jue|jueves|gio|gioved[iì]|donnerstags?",
    "Fr": "ven|vendredis?|vie|viernes|venerd[iì]|freitags?",
    "Sa": "sam|samedis?|s[aá]b|s[aá]bados?|sabato|samstags?",
    "Su": "dim|dimanches?|dom|domingos?|domenica|sonntags?",
    "Mo-Su": "tous les jours|todos los d[ií]as|tutti i giorni|t[aä]glich",
    "off": "ferm[eé]e?|cerrado|chiuso|geschlossen",
}
_WORD = re.compile(rf"(?i)\b(?:{'|'.join(f'({words})' for words in _WORDS.values())})\b\.?")
_ENGLISH = list(_WORDS)

_MAR = re.compile(r"(?i)\bmar\b\.?")
_ENGLISH_DATE = re.compile(rf"(?i)\b({WEEKDAY}|PH|Jan|Feb|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")

# "9h30", "17 h" and "9.30 Uhr". In "9-17 Uhr", the mark serves both hours.
_TIME = re.compile(r"(?i)(?<![\d:.])(\d\d?)(?: ?h(\d\d)?|(?:[.:](\d\d))?(?: ?uhr|(?= ?- ?[\d.:]{1,5} ?(?:h|uhr))))\b")

_DAY_OR_TIME = r"(?:Mo|Tu|We|Th|Fr|Sa|Su|\d\d?:\d\d)\b"
_FROM = re.compile(rf"\b(?i:du|de|von|dal|dalle) (?={_DAY_OR_TIME})")
_UNTIL = re.compile(rf" (?i:à|au|a|bis|al|alle) (?={_DAY_OR_TIME})")
_AND = re.compile(rf" (?i:et|y|und|e) (?={_DAY_OR_TIME})")


def in_english(text: str) -> list[str]:
    """For example, "Du lundi au vendredi de 9h30 à 17h" becomes "Mo-Fr 09:30-17:00". Other words stay.

    "Mar" is Tuesday beside another day of these languages, and March beside an English day or month. Alone it is both.
    """
    march = _translated(text)
    if not _MAR.search(text):
        return [march]
    tuesday = _translated(_MAR.sub("Tu", text))
    if any(any(word.groups()[:7]) for word in _WORD.finditer(text)):
        return [tuesday]
    return [march] if _ENGLISH_DATE.search(march) else [march, tuesday]


def _translated(text: str) -> str:
    own = _WORD.sub(lambda word: _ENGLISH[(word.lastindex or 1) - 1], text)
    own = _TIME.sub(lambda time: f"{int(time[1]):02}:{time[2] or time[3] or '00'}", own)
    return text if own == text else _AND.sub(",", _UNTIL.sub("-", _FROM.sub("", own)))
