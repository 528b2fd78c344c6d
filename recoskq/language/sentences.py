"""Splits a sentence into keywords. It knows the small words of English, Spanish, French and German."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from recoskq.errors import QueryError, listed, quoted
from recoskq.language import small_words
from recoskq.limits import MAX_KEYWORD_LENGTH, MAX_SENTENCE_LENGTH

_LONGEST_PHRASE = 6
_CLAUSE_END = re.compile(r"[,;!?¿¡\n]|\.(?:\s|$)")
_ELISION = re.compile(r"^(?:[dljnms]|qu)['’](?=\w)", re.IGNORECASE)


class Splitter(NamedTuple):
    """What a similarity knows about words that belong together."""

    is_phrase: Callable[[str], object]
    keywords_of: Callable[[list[str]], list[str]] | None = None


def is_filler(word: str) -> bool:
    """Whether the word only holds a sentence together."""
    return _plain(word) in small_words.ALL


def is_determiner(word: str) -> bool:
    """Whether the word opens a noun phrase, which makes the word before it a verb: "watch a film"."""
    return _plain(word) in small_words.DETERMINERS


def is_negation(word: str) -> bool:
    return _plain(word) in small_words.NEGATIONS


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
    if len(sentence.strip()) <= MAX_KEYWORD_LENGTH and splitter.is_phrase(sentence):
        return [sentence], []
    keywords: list[str] = []
    unwanted: list[str] = []
    unused: list[str] = []
    for clause in _CLAUSE_END.split(sentence):
        words = [word for word in (_ELISION.sub("", word.strip('"“”«»():')) for word in clause.split()) if word]
        # A clause of nothing but terms is a list, in which a word like "a" is meant.
        if all(map(splitter.is_phrase, words)):
            keywords += _phrases(words, splitter)
            continue
        for wanted, wish in _wishes(list(_phrases(words, splitter))):
            content = [phrase for phrase in wish if not is_filler(phrase)]
            if not wanted:
                unwanted += content
                continue
            chosen = splitter.keywords_of(wish) if splitter.keywords_of and len(content) > 1 else content
            keywords += chosen
            unused += [phrase for phrase in content if not any(f" {phrase} " in f" {each} " for each in chosen)]
    if not keywords and sentence.strip():
        only = f" It only says what is not wanted: {listed(unwanted)}." if unwanted else ""
        raise QueryError(f"{quoted(sentence)} asks for nothing.{only} Give at least one keyword, such as 'museum'.")
    notes = {"Taken as not wanted, and ignored": unwanted, "Not taken as a wish of its own, and ignored": unused}
    return keywords, [f"{note}: {listed(words)}." for note, words in notes.items() if words]


def _phrases(words: list[str], splitter: Splitter) -> Iterator[str]:
    """The words, with the longest known phrases joined."""
    while words:
        lengths = range(min(len(words), _LONGEST_PHRASE), 1, -1)
        length = next((length for length in lengths if splitter.is_phrase(" ".join(words[:length]))), 1)
        yield " ".join(words[:length])
        words = words[length:]


def _wishes(phrases: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """The stretches between words such as "and" and "near", each with whether it is wanted.

    A negation lasts until an "and" or a "but". "Not too expensive" negates that one word.
    """
    plain, wanted, start = [_plain(phrase) for phrase in phrases], True, 0
    for at, word in enumerate(plain):
        negates = word in small_words.NEGATIONS or (
            word == "but" and plain[at - 1 : at] in (["anything"], ["everything"])
        )
        if negates or word in small_words.CONJUNCTIONS or word in small_words.SEPARATORS:
            yield wanted, phrases[start:at]
            wanted, start = not negates and (wanted or word in small_words.CONJUNCTIONS), at + 1
        elif not wanted and at == start + 1 and plain[start] in small_words.DEGREES:
            yield False, phrases[start : at + 1]
            wanted, start = True, at + 1
    yield wanted, phrases[start:]
