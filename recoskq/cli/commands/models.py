"""`recoskq models`: lists the catalogue of embedding models, or downloads one."""

from argparse import ArgumentParser, Namespace

import recoskq
from recoskq.errors import SpecError, listed, quoted
from recoskq.text import printable
from recoskq_models import CATALOGUE, DEFAULT_MODEL

SUMMARY = "List the embedding models, or download one."
USAGE = "recoskq models [download NAME]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default=None, choices=("download",), help="fetch a model for offline use")
    parser.add_argument("name", nargs="?", default=None, metavar="NAME", help="default: the model that searches use")


def run(arguments: Namespace) -> int:
    lines = _download(arguments.name or DEFAULT_MODEL) if arguments.action else _catalogue()
    print("\n".join(map(printable, lines)))
    return 0


def _catalogue() -> list[str]:
    lines = []
    for backend in dict.fromkeys(model.backend for model in CATALOGUE.values()):
        lines.append(f"--similarity {backend}:model=NAME")
        for name, model in CATALOGUE.items():
            if model.backend == backend:
                languages = listed(model.languages) if len(model.languages) < 6 else f"{len(model.languages)} languages"
                threshold = model.threshold or "calibrated on first use"
                lines += [
                    f"  {name}{' (default)' if name == DEFAULT_MODEL else ''}",
                    f"      {model.megabytes} MB; {languages}; licence {model.licence}; threshold {threshold}",
                    f"      from {model.source}{f' at {model.revision[:10]}' if model.revision else ''}",
                ]
        lines.append("")
    return [*lines, "To fetch one for offline use: recoskq models download NAME"]


def _download(name: str) -> list[str]:
    spec = _spec(name)
    place = recoskq.Registry().create("similarity", spec).encoder.download()
    return [f"{name} is in {place}", f"Use it with: --similarity {spec}"]


def _spec(name: str) -> str:
    if name in CATALOGUE:
        return f"{CATALOGUE[name].backend}:model={name}"
    # Only the hub's names have an owner, and only gensim's end with their number of dimensions.
    if "/" in name:
        return f"sentence-transformers:model={name}"
    if name.rpartition("-")[2].isdigit():
        return f"word2vec:model={name}"
    raise SpecError(
        f"There is no model {quoted(name)}. Choose from: {listed(CATALOGUE)}; "
        "or give OWNER/NAME on Hugging Face, or a name in gensim's downloader."
    )
