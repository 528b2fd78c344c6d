"""Understanding by the bundled model: the default parser, and the model itself for other plugins."""

from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit

if TYPE_CHECKING:
    from recoskq_understanding.model import VisitorModel, visitor_model
    from recoskq_understanding.parser import PreparedParser

__all__ = ["VisitorModel", "visitor_model"]

__getattr__ = toolkit.lazy_exports(__name__, {"model": ["VisitorModel", "visitor_model"]})


class ModelParser:
    """Reads a sentence with the bundled model, in a dozen languages. It needs no network."""

    def prepare(self, context: "recoskq.ParserContext") -> "PreparedParser":
        # Every engine has a parser, but many are never given a sentence.
        from recoskq_understanding.parser import PreparedParser

        return PreparedParser(context)


@recoskq.hookimpl
def recoskq_parsers() -> "recoskq.Factories":
    return {"model": ModelParser}
