"""A query as it is being put together from the spans of a sentence."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recoskq import ParserContext
from recoskq_understanding.spans import Span


@dataclass
class Stop:
    """One wish: its words, the place of its span in the sentence, and the fields of the `Wish` that it will be."""

    keyword: str
    span: Span
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Draft:
    """The wishes, the options, and the words that the search will not act on."""

    context: ParserContext
    stops: list[Stop]
    options: dict[str, Any] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)

    def pointed_at(self, span: Span) -> list[Stop]:
        """The wishes that a count, a condition or the like is about. If there is none that way, it is the other way."""
        before = [stop for stop in self.stops if stop.span.start < span.start][-1:]
        after = [stop for stop in self.stops if stop.span.start > span.start][:1]
        return {"*": self.stops, "<": before or after, ">": after or before}[span.pointer]

    def rows_of(self, stop: Stop) -> NDArray[np.int32]:
        """The places that match a wish."""
        rows = [accepted.rows(self.context.places) for accepted in self.context.meaning(stop.keyword).accepted]
        return rows[0] if len(rows) == 1 else np.unique(np.concatenate([np.empty(0, np.int32), *rows]))

    def add_option(self, name: str, values: list[str]) -> None:
        if values:
            self.options[name] = list(dict.fromkeys([*self.options.get(name, ()), *values]))
