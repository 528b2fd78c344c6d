"""The parse step for a sentence: what the engine asks of a parser, what it tells one, and how it calls one."""

import functools
import time
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from recoskq.data.columns import Array
from recoskq.data.places import Places
from recoskq.errors import PartError, QueryError, quoted
from recoskq.limits import MAX_SENTENCE_LENGTH
from recoskq.live.layers import Stack
from recoskq.matching.matcher import Matcher
from recoskq.matching.meaning import Meaning
from recoskq.matching.relevance import Relevance
from recoskq.matching.stray_conditions import refuse_stray_condition
from recoskq.parts.blame import Blame
from recoskq.query.options import Options
from recoskq.query.query import Query, distinct_wishes


class ParserContext(NamedTuple):
    """What a parser may ask about the data, through the engine's similarity."""

    places: Places
    meaning: Callable[[str], Meaning]  # the terms and places that a keyword would match
    is_phrase: Callable[[str], bool]  # whether the text is a term, or a phrase or name that the similarity knows
    reads_phrases: bool  # whether the similarity understands wishes of several words that it has no label for
    # What the descriptions of some rows say to some qualities, or None if they tell nothing.
    relevance: Callable[[Sequence[str], Array], Relevance | None] = lambda qualities, rows: None


class Parser(Protocol):
    """A part that turns a sentence into a query.

    Optional: `prepare(context)` is given a `ParserContext`, and returns the parser to use on that data.
    """

    def __call__(self, sentence: str, /) -> Sequence[Any] | Mapping[str, Any]:
        """A list of keywords and wishes; or a dictionary as `Query.to_dict` gives it, which may hold `warnings`."""


class SentenceReader:
    """A parser for one snapshot. It is prepared when the first sentence comes, and its results are checked."""

    def __init__(self, parser: Any, name: str, stack: Stack, matcher: Matcher) -> None:
        self._stack = stack
        context = ParserContext(
            stack.places,
            lambda word: matcher.meaning(word, None),
            matcher.is_phrase,
            matcher.reads_phrases,
            matcher.relevance,
        )
        # The cache holds no reference back to this object, so that a replaced snapshot's memory is freed at once.
        prepared = functools.cache(lambda: parser.prepare(context) if hasattr(parser, "prepare") else parser)
        self._read = functools.lru_cache(maxsize=1 << 8)(functools.partial(_read, prepared, name))

    def read(self, sentence: str) -> Query:
        if len(sentence) > MAX_SENTENCE_LENGTH:
            raise QueryError(
                f"The sentence has {len(sentence)} characters, past the limit of {MAX_SENTENCE_LENGTH}. Shorten it."
            )
        refuse_stray_condition(sentence, self._stack)
        # "Now" and "tomorrow" move on, so a result is remembered for one minute at most.
        return self._read(sentence, time.time() // 60)


def _read(prepared: Callable[[], Parser], name: str, sentence: str, minute: float) -> Query:
    with Blame(f"The parser {name!r} failed on {quoted(sentence)}"):
        # Some systems write an accent as a character of its own, which would end a word.
        given = prepared()(unicodedata.normalize("NFC", sentence.replace("\0", " ")))
    fields = dict(given) if isinstance(given, Mapping) else {"keywords": given}
    keywords, warnings = fields.pop("keywords", None), tuple(map(str, fields.pop("warnings", ())))
    if not isinstance(keywords, list | tuple):
        raise PartError(
            f"The parser {name!r} returned {quoted(given)}. It must return a list of keywords and wishes, "
            "or a dictionary that has such a list as its `keywords`."
        )
    if not keywords and sentence.strip():
        notes = "".join(f" {warning}" for warning in warnings)
        raise QueryError(f"{quoted(sentence)} asks for nothing.{notes} Give at least one keyword, such as 'museum'.")
    return Query(distinct_wishes(keywords), Options.of(**fields), warnings, sentence)
