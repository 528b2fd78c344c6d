"""Understanding by the bundled model: the default parser, and the model itself for other plugins."""

from typing import TYPE_CHECKING

import recoskq
from recoskq import toolkit

if TYPE_CHECKING:
    from recoskq_understanding.model import VisitorModel, visitor_model
    from recoskq_understanding.parser import ModelParser

__all__ = ["VisitorModel", "visitor_model"]

__getattr__ = toolkit.lazy_exports(__name__, {"model": ["VisitorModel", "visitor_model"]})


def make_parser() -> "ModelParser":
    """Reads a sentence with the bundled model, in a dozen languages. It needs no network."""
    from recoskq_understanding.parser import ModelParser

    return ModelParser()


@recoskq.hookimpl
def recoskq_parsers() -> "recoskq.Factories":
    return {"model": make_parser}
