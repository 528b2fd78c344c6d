"""The catalogue of embedding models, which are downloaded from their source. The bundled model is in `visitor`."""

from dataclasses import dataclass

# The threshold of a model for which none was measured, in the catalogue or outside it.
DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Model:
    backend: str  # the similarity that runs it
    source: str  # a repository on huggingface.co, or for `word2vec` a release of gensim-data
    megabytes: int  # to download
    licence: str  # as its source states it
    languages: tuple[str, ...]
    threshold: float = DEFAULT_THRESHOLD  # the cosine that a term must exceed to be accepted by default


DEFAULT_MODEL = "all-MiniLM-L6-v2"
DEFAULT_TRANSFORMER = "sentence-transformers/all-MiniLM-L6-v2"

_ENGLISH = ("en",)
_MULTILINGUAL = tuple(
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl pl pt "
    "ro ru sk sl sq sr sv th tr uk ur vi zh".split()
)

CATALOGUE = {
    # The ONNX export of DEFAULT_TRANSFORMER.
    DEFAULT_MODEL: Model("embedding", "Xenova/all-MiniLM-L6-v2", 90, "Apache-2.0", _ENGLISH),
    **{
        name: Model("sentence-transformers", name, megabytes, "Apache-2.0", languages, threshold)
        for name, megabytes, languages, threshold in (
            (DEFAULT_TRANSFORMER, 91, _ENGLISH, DEFAULT_THRESHOLD),
            ("sentence-transformers/all-mpnet-base-v2", 438, _ENGLISH, DEFAULT_THRESHOLD),
            # Its cosines run high: see docs/vectors.md.
            ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 471, _MULTILINGUAL, 0.7),
        )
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


def threshold_of(name: str) -> float:
    return CATALOGUE[name].threshold if name in CATALOGUE else DEFAULT_THRESHOLD
