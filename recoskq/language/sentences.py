"""Splits a sentence into keywords. It knows the small words of English, Spanish, French and German."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from recoskq.errors import QueryError, listed, quoted
from recoskq.language import small_words
from recoskq.language.idioms import plainer, without_oneself
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_KEYWORDS, MAX_SENTENCE_LENGTH
from recoskq.text import fold

_LONGEST_PHRASE = 6
_CLAUSE_END = re.compile(r"[,;!?¿¡\n]|\.(?:\s|$)")
_ELISION = re.compile(r"^(?:[dljnms]|qu)['’](?=\w)", re.IGNORECASE)
_JOINT = re.compile(r"(?<=[^\W\d]{3})(?:[/+&|—…]|\.{2,})(?=[^\W\d]{2})")
_OR = re.compile(rf"(?<=\S) (?:{'|'.join(sorted(small_words.ALTERNATIVES))}) +", re.IGNORECASE)
_ENDS_WISH = small_words.CONJUNCTIONS | small_words.ALTERNATIVES | small_words.SEPARATORS


class Splitter(NamedTuple):
    """What a similarity knows about words that belong together."""

    is_phrase: Callable[[str], object]
    keywords_of: Callable[[list[str]], list[str]] | None = None

    def is_whole(self, text: str) -> bool:
        return len(text.strip()) <= MAX_KEYWORD_LENGTH and bool(self.is_phrase(text))


class _Stretch(NamedTuple):
    opener: str  # the word that began it, such as "or"
    wanted: bool
    phrases: list[str]
    is_list: bool = False


def is_filler(word: str) -> bool:
    """Whether the word only holds a sentence together."""
    return _plain(word) in small_words.ALL


def is_determiner(word: str) -> bool:
    """Whether the word opens a noun phrase, which makes the word before it a verb: "watch a film"."""
    return _plain(word) in small_words.DETERMINERS


def is_negation(word: str) -> bool:
    """Whether the word negates what follows it, as "no" does in "no pizza"."""
    return _plain(word) in small_words.NEGATIONS


def alternatives(keyword: str, is_phrase: Callable[[str], object]) -> list[str]:
    """The choices in "pizza or sushi", or else the keyword alone. "No pizza or sushi" offers none."""
    choices = _OR.split(keyword.strip())
    if len(choices) == 1 or is_phrase(keyword):
        return [keyword]
    negated = (choice for choice in choices if any(map(is_negation, choice.split())))
    return choices if all(map(is_phrase, negated)) else [keyword]


@functools.lru_cache(maxsize=1 << 12)
def _plain(word: str) -> str:
    # Accents stay, so that "thé" is not "the".
    return re.sub("['’]", "", word.casefold())


def split_sentence(sentence: str, splitter: Splitter) -> tuple[list[str], list[str]]:
    """A sentence's keywords, and warnings about the words that were left out though they are not filler."""
    if len(sentence) > MAX_SENTENCE_LENGTH:
        raise QueryError(
            f"The sentence has {len(sentence)} characters, past the limit of {MAX_SENTENCE_LENGTH}. Shorten it."
        )
    sentence = sentence.replace("\0", " ")
    if splitter.is_whole(sentence):
        return [sentence], []
    keywords: list[str] = []
    unwanted: list[str] = []
    clauses, unused = _clauses(sentence, splitter)
    after_wish = False
    for opener, wanted, wish, is_list in _stretches(clauses, splitter):
        content = wish if is_list else [phrase for phrase in wish if not is_filler(phrase)]
        if not wanted:
            unwanted += content
            after_wish = False
            continue
        chosen = (
            splitter.keywords_of(wish)
            if splitter.keywords_of and content and len(wish) > 1 and not is_list
            else content
        )
        unused += [phrase for phrase in content if not any(f" {phrase} " in f" {each} " for each in chosen)]
        if chosen and after_wish and _plain(opener) in small_words.ALTERNATIVES:
            chosen = [f"{keywords.pop()} {opener} {chosen[0]}", *chosen[1:]]
        keywords += chosen
        # In "sushi and a good or cheap hotel", the choice is between two fillers.
        after_wish = bool(chosen) or (after_wish and not wish)
        # Each further stretch may cost a call of a model.
        if len(keywords) > MAX_KEYWORDS and len(set(map(fold, set(keywords)))) > MAX_KEYWORDS:
            raise QueryError(f"The sentence has too many keywords, past the limit of {MAX_KEYWORDS}. Drop some.")
    if not keywords and sentence.strip():
        only = f" It only says what is not wanted: {listed(unwanted)}." if unwanted else ""
        raise QueryError(f"{quoted(sentence)} asks for nothing.{only} Give at least one keyword, such as 'museum'.")
    notes = {"Taken as not wanted, and ignored": unwanted, "Not taken as a wish of its own, and ignored": unused}
    return keywords, [f"{note}: {listed(words)}." for note, words in notes.items() if words]


def _clauses(sentence: str, splitter: Splitter) -> tuple[list[str], list[str]]:
    """The clauses in plain words, and what the speakers say of themselves."""
    clauses, about = [], []
    for clause in _CLAUSE_END.split(sentence):
        if splitter.is_whole(clause := " ".join(clause.split())):
            clauses.append(clause)
        else:
            rest, said = without_oneself(clause)
            clauses += plainer(rest).split(",")
            about += said
    # "I have kids, what can we do?" has no other wish.
    if about and all(is_filler(word) for clause in clauses for word in clause.split()):
        return about, []
    return clauses, about


def _words(clause: str, splitter: Splitter) -> Iterator[str]:
    """Its words. "Museum/park" is two wishes, unless it is a term, a name, a tag or an IRI."""
    for word in (word.strip('"“”«»():') for word in clause.split()):
        if _JOINT.search(word) and not ("=" in word or ":" in word or splitter.is_whole(word)):
            yield from _JOINT.sub(lambda mark: " & " if mark[0] == "&" else " plus ", word).split()
        elif word:
            yield word


def _stretches(clauses: list[str], splitter: Splitter) -> Iterator[_Stretch]:
    for clause in clauses:
        words = list(_words(clause, splitter))
        phrases = list(_phrases(words, splitter))
        # A clause of nothing but terms is a list, in which a word like "a" is meant.
        if all(map(splitter.is_phrase, words)):
            yield _Stretch("", True, phrases, is_list=True)
        else:
            yield from _wishes(phrases)


def _phrases(words: list[str], splitter: Splitter) -> Iterator[str]:
    """The words, with the longest known phrases joined. "L'" goes from the start of one, and stays inside it."""
    start = 0
    while start < len(words):
        run = [_ELISION.sub("", words[start]), *words[start + 1 : start + _LONGEST_PHRASE]]
        # "Non vegetarian restaurant" has no vegetarian restaurant in it.
        lengths = () if start and _plain(words[start - 1]) == "non" else range(len(run), 1, -1)
        length = next((length for length in lengths if splitter.is_phrase(" ".join(run[:length]))), 1)
        yield " ".join(run[:length])
        start += length


def _wishes(phrases: list[str]) -> Iterator[_Stretch]:
    """The stretches between words such as "and" and "near".

    A negation lasts until an "and" or a "but". "Not too" and "non" negate one word.
    """
    plain, opener, wanted, start = [_plain(phrase) for phrase in phrases], "", True, 0
    for at, (before, word, after) in enumerate(zip(["", *plain], plain, [*plain[1:], ""], strict=False)):
        negates = is_negation(word) or word == "non" or (word == "but" and before in ("anything", "everything"))
        if negates or word in _ENDS_WISH or (word in small_words.WITH and after not in small_words.COMPANY):
            yield _Stretch(opener, wanted, phrases[start:at])
            opener, wanted, start = phrases[at], not negates and (wanted or word in small_words.CONJUNCTIONS), at + 1
        elif not wanted and ((at == start + 1 and before in small_words.DEGREES) or before == "non"):
            yield _Stretch(opener, False, phrases[start : at + 1])
            opener, wanted, start = "", True, at + 1
    yield _Stretch(opener, wanted, phrases[start:])
