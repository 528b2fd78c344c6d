"""The catalogue of embedding models, which are downloaded from their source. The bundled model is in `visitor`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Model:
    backend: str  # the similarity that runs it
    source: str  # a repository on huggingface.co, or for `word2vec` a release of gensim-data
    megabytes: int  # to download
    licence: str  # as its source states it
    languages: tuple[str, ...]
    # The cosine that a term must exceed by default, as calibrated for this revision. None leaves that to its first use.
    threshold: float | None = None
    revision: str | None = None  # a commit of the repository; a release of gensim-data never changes


DEFAULT_MODEL = "all-MiniLM-L6-v2"
DEFAULT_TRANSFORMER = "sentence-transformers/all-MiniLM-L6-v2"

_ENGLISH = ("en",)
_MULTILINGUAL = tuple(
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl pl pt "
    "ro ru sk sl sq sr sv th tr uk ur vi zh".split()
)

CATALOGUE = {
    # The ONNX export of DEFAULT_TRANSFORMER.
    DEFAULT_MODEL: Model(
        "embedding",
        "Xenova/all-MiniLM-L6-v2",
        90,
        "Apache-2.0",
        _ENGLISH,
        0.49,
        "751bff37182d3f1213fa05d7196b954e230abad9",
    ),
    **{
        name: Model("sentence-transformers", name, *facts)
        for name, facts in {
            DEFAULT_TRANSFORMER: (91, "Apache-2.0", _ENGLISH, 0.49, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
            "sentence-transformers/all-mpnet-base-v2": (
                438,
                "Apache-2.0",
                _ENGLISH,
                0.49,
                "e8c3b32edf5434bc2275fc9bab85f82640a19130",
            ),
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
                471,
                "Apache-2.0",
                _MULTILINGUAL,
                0.58,
                "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
            ),
            "intfloat/e5-small-v2": (134, "MIT", _ENGLISH, 0.85, "ffb93f3bd4047442299a41ebb6fa998a38507c52"),
        }.items()
    },
    **{
        name: Model("word2vec", f"gensim-data/{name}", megabytes, licence, _ENGLISH)
        for name, megabytes, licence in (
            ("glove-wiki-gigaword-50", 69, "PDDL-1.0"),
            ("glove-wiki-gigaword-100", 134, "PDDL-1.0"),
            ("glove-wiki-gigaword-300", 394, "PDDL-1.0"),
            ("fasttext-wiki-news-subwords-300", 1005, "CC-BY-SA-3.0"),
            ("word2vec-google-news-300", 1744, "not stated"),
        )
    },
}


def names_for(backend: str) -> list[str]:
    return [name for name, model in CATALOGUE.items() if model.backend == backend]


def threshold_of(name: str) -> float | None:
    return CATALOGUE[name].threshold if name in CATALOGUE else None


def revision_of(repository: str) -> str | None:
    return next((model.revision for model in CATALOGUE.values() if model.source == repository), None)
