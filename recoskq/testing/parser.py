"""The kit for parsers."""

import functools
import json
import zlib
from contextlib import suppress
from typing import Any, ClassVar

from recoskq.errors import QueryError, quoted
from recoskq.limits import MAX_SENTENCE_LENGTH
from recoskq.testing.kit import TERMS, require, sample_places
from recoskq.testing.thread_safety import Calls, SharedKit

_ODD_TEXTS = (
    "",
    " ",
    "?!",
    ",,;",
    "\0",
    "\ud83d",
    "🍣 🏛",
    "<s> [cafe|w] {}",
    "9" * 400,
    "café\nзоопарк\t公园",
    "zoo and " * 600,
)


class ParserKit(SharedKit):
    """`sentences` are some that it understands, each with the keywords that it must find, in data that has TERMS."""

    kind = "parser"
    sentences: ClassVar[dict[str, list[str]]] = {"museum": ["museum"], "park, cafe": ["park", "cafe"]}

    def _engine(self, part: Any, other_places: bool = False) -> Any:
        return self.engine(sample_places(other_places, 16, planar=False), similarity="exact", parser=part)

    def _calls(self, part: Any, other_places: bool = False) -> Calls:
        engine, repeats = self._engine(part, other_places), iter(range(1, MAX_SENTENCE_LENGTH // 2))

        def digest(sentence: str) -> list[int]:
            # Spaces make each call new to the engine, which would otherwise remember the result.
            return [zlib.crc32(repr(engine.parse(sentence + " " * next(repeats)).wishes).encode())]

        return {f"The sentence {quoted(each)}": functools.partial(digest, each) for each in (*self.sentences, *TERMS)}

    def test_it_finds_the_keywords(self) -> None:
        engine = self._engine(self.make())
        for sentence, expected in self.sentences.items():
            found = [wish.keyword for wish in engine.parse(sentence).wishes]
            require(found == expected, f"In {quoted(sentence)} it finds {found}, not {expected}.")

    def test_its_queries_can_be_sent_back_as_json(self) -> None:
        engine = self._engine(self.make())
        for sentence in self.sentences:
            query = engine.parse(sentence)
            again = engine.parse(**json.loads(json.dumps(query.to_dict())))
            require(again == query, f"The query for {quoted(sentence)} comes back as {again}, not {query}.")

    def test_odd_text_gives_a_query_or_a_clear_error(self) -> None:
        engine = self._engine(self.make())
        for text in _ODD_TEXTS:
            with suppress(QueryError):
                require(engine.parse(text).wishes, f"The query for {quoted(text)} has no wishes.")
