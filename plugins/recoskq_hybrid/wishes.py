"""Finds the keywords in one stretch of a sentence, such as "somewhere to leave my luggage".

Guessing at each word would send that visitor to a takeaway and a bag shop. So a stretch is either one
keyword as a whole, or its known words alone.
"""

from recoskq import fold, is_determiner, is_filler
from recoskq_hybrid.interpreter import Interpreter

# How sure a guess at the whole must be to overrule a known word in it: one that is the object of a verb, as in
# "leave my luggage", or one that other words only describe, as in "dog friendly cafe".
_OVERRULES_OBJECT, _OVERRULES_HEAD = 0.6, 0.75


def keywords_of(words: list[str], interpreter: Interpreter) -> list[str]:
    content = [at for at, word in enumerate(words) if not is_filler(word)]
    inner = words[content[0] : content[-1] + 1]
    whole, is_list = " ".join(inner), len(inner) == len(content)
    verbs = {at for at in content[:-1] if is_determiner(words[at + 1])}
    known = {
        at: reading for at in content if at not in verbs and (reading := interpreter.sure(fold(words[at]), is_list))
    }
    if not known:
        return [whole]
    if len(known) == 1 and (guesses := interpreter.guesses.concepts(fold(whole), 1)):
        ((at, reading),) = known.items()
        floor = _OVERRULES_HEAD if is_list and at == content[-1] else _OVERRULES_OBJECT
        if guesses[0].score >= floor and guesses[0][:2] not in reading.concepts:
            return [whole]
    # A word that means nothing at all stays, so that the answer reports it as unmatched.
    meaningless = {at for at in content if at not in known and not interpreter.has_meaning(fold(words[at]))}
    return [words[at] for at in content if at in known or at in meaningless]
