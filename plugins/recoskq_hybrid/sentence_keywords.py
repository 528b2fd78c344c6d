"""Finds the keywords in one stretch of a sentence, such as "somewhere to leave my luggage".

Guessing at each word would send that visitor to a takeaway and a bag shop. So a stretch is either one
keyword as a whole, or its known words alone, less those that only describe another.
"""

from recoskq import fold, is_filler
from recoskq_hybrid.interpreter import Interpreter
from recoskq_hybrid.reading import Reading
from recoskq_hybrid.word_roles import asks_for_service, descriptions, is_stage_play, no_wishes, trailing

# A guess at the whole stretch overrules a known word in it from these scores on. The first is for the object of a
# verb, as in "leave my luggage". The second is for a word that the others only describe, as in "dog friendly cafe".
_OVERRULES_OBJECT, _OVERRULES_HEAD = 0.6, 0.75

# Each unknown word costs a call of the model, so only this many are tried. That is more than a query may have.
_MOST_UNKNOWN = 40


def keywords_of(words: list[str], interpreter: Interpreter) -> list[str]:
    plain = [word.lower() for word in words]
    words = [f"a {word}" if is_stage_play(plain, at) else word for at, word in enumerate(words)]
    content = [at for at, word in enumerate(words) if not is_filler(word)]
    inner = words[content[0] : content[-1] + 1]
    whole, is_list = " ".join(inner), len(inner) == len(content)
    if len(content) == 1:
        return [whole]
    candidates = sorted(set(content) - no_wishes(plain, content))
    known = {at: reading for at in candidates if (reading := _word(words[at], is_list, interpreter))}
    if not known or (is_list and interpreter.is_misspelt_phrase(fold(whole))):
        return [whole]
    if len(known) == 1:
        ((at, reading),) = known.items()
        is_head = at == (content[-1] if is_list else content[0])
        if asks_for_service(plain) or _overrules(fold(whole), reading, is_head, interpreter):
            return [whole]
    wished = known.keys() - descriptions(plain, known, interpreter.knowledge)
    # A word that means nothing at all stays, so that the answer reports it as unmatched.
    others = sorted(set(candidates) - known.keys() - trailing(plain, min(known)))[:_MOST_UNKNOWN]
    meaningless = {at for at in others if not interpreter.has_meaning(words[at])}
    return [words[at] for at in sorted(wished | meaningless)]


def _word(word: str, in_list: bool, interpreter: Interpreter) -> Reading | None:
    """One word's reading. An English word needs a capital to be a name, or "power outlet" would find a shop Power."""
    reading = interpreter.sure(word, in_list)
    is_name = reading and reading.accepted and reading.accepted[0].how == "name"
    return None if is_name and word.islower() and interpreter.knowledge.is_english(fold(word)) else reading


def _overrules(whole: str, word: Reading, is_head: bool, interpreter: Interpreter) -> bool:
    # A foreign phrase is guessed mostly by spelling, which cannot tell its main word from those that describe it.
    if is_head and not interpreter.knowledge.is_english(whole):
        return False
    floor = _OVERRULES_HEAD if is_head else _OVERRULES_OBJECT
    return any(
        each.score >= floor and each[:2] not in word.concepts for each in interpreter.guesses.concepts(whole, 1)[:1]
    )
