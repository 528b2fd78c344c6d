"""Finds a model of gensim's downloader: in its folder, or by downloading it."""

import os
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

from recoskq import SpecError
from recoskq_embeddings.downloads import announce, failure, require_answer
from recoskq_models import names_for


def check_name(model: str) -> None:
    if not re.fullmatch(r"[\w-]+", model):
        raise SpecError(
            f"{model!r} is not a name in gensim's downloader, such as {names_for('word2vec')[0]}. "
            f"For a file, write word2vec:file={model}."
        )


def model_file(model: str, patient: bool = False) -> Path:
    """The model's file. gensim's folder is tried first, since its downloader uses the network in any case."""
    file = Path(os.environ.get("GENSIM_DATA_DIR", os.path.expanduser("~/gensim-data")), model, f"{model}.gz")
    return file if os.path.isfile(file) else _download(model, patient)


def _download(model: str, patient: bool) -> Path:
    from gensim import downloader

    try:
        if not patient:
            require_answer(downloader.DATA_LIST_URL)
        models = downloader.info()["models"]
        if model in models:
            announce(model)
            # Its progress bar would mix with the answer. Without `return_path`, it runs a script that it downloads.
            with redirect_stdout(sys.stderr):
                return Path(downloader.load(model, return_path=True))
    except Exception as error:
        # gensim raises bare Exceptions.
        raise failure(model, error, "GENSIM_DATA_DIR") from error
    choices = ", ".join(name for name in models if not name.startswith("_"))
    raise SpecError(f"gensim's downloader has no model {model!r}. Choose from: {choices}; or give file=PATH.")
