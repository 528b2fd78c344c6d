"""The default similarity.

Once for each data set, `similarity` has `term_linker` tie the data's terms to the ontology's concepts, and keeps the
result in a `data_knowledge.Knowledge`. For each keyword, `scorer` asks `interpreter`, which tries the steps in
`by_label`, `by_name`, `by_spelling` and `by_guess`. The step that understands the keyword returns a `Reading` with the
terms that match. If there are none, `substitutes` suggests others. A team's `corrections` go before all of that.
If places have descriptions, `by_description` then lets those choose among them.
`adapting` fits the guesses to a team's ontology.
"""

from typing import TYPE_CHECKING

import recoskq

if TYPE_CHECKING:
    from recoskq_hybrid.similarity import Hybrid

__all__ = ["make_hybrid"]


def make_hybrid(
    *,
    parts: "recoskq.Registry",
    ontology: str | None = None,
    corrections: str | None = None,
    model: str = "bundled",
    adapted: str | None = None,
) -> "Hybrid":
    """Tags, labels, themes, names and typos, and then the bundled model. `model=none` does without that."""
    from recoskq_hybrid.similarity import Hybrid
    from recoskq_understanding import visitor_model

    if model in ("bundled", "none"):
        return Hybrid(ontology, visitor_model() if model == "bundled" else None, corrections, adapted=adapted)
    return Hybrid(ontology, parts.create("similarity", "embedding", model=model).encoder, corrections, adapted=adapted)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"hybrid": make_hybrid}
