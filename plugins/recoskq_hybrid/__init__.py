"""The default similarity.

Once for each data set, `similarity` has `term_linker` tie the data's terms to the ontology's concepts, and keeps the
result in a `data_knowledge.Knowledge`. For each keyword, `scorer` asks `interpreter`, which tries the steps in
`by_label`, `by_name`, `by_rewording` and `by_guess`. The first step that understands the keyword returns a `Reading`
with the terms that match. If there are none, `substitutes` suggests others. For a sentence, `sentence_keywords` first
picks the keywords, with the help of `word_roles`.
"""

import recoskq
from recoskq_models import DEFAULT_MODEL

__all__ = ["make_hybrid"]


def make_hybrid(
    *, parts: "recoskq.Registry", ontology: str | None = None, model: str = DEFAULT_MODEL
) -> "recoskq.Similarity":
    """Ontology labels, themes, synonyms, names and typos, then embeddings. `model=none` does without those."""
    from recoskq_hybrid.similarity import Hybrid

    return Hybrid(ontology, None if model == "none" else parts.create("similarity", "embedding", model=model).encoder)


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {"hybrid": make_hybrid}
