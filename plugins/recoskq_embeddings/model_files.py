"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

from recoskq import PartError, SpecError
from recoskq_models import CATALOGUE, Model

_TOKENIZER, _NETWORK = "tokenizer.json", "onnx/model.onnx"


class ModelFiles(NamedTuple):
    tokenizer: Path
    network: Path


def check_model(model: str) -> None:
    if model not in CATALOGUE and not _in_folder(Path(model).expanduser()):
        raise SpecError(
            f"There is no model {model!r}. Choose from: {', '.join(CATALOGUE)}; "
            f"or give a folder that holds {_TOKENIZER} and model.onnx."
        )


def model_files(model: str) -> ModelFiles:
    if model not in CATALOGUE and (files := _in_folder(Path(model).expanduser())):
        return files
    return _in_hub_cache(CATALOGUE[model]) or _download(model, CATALOGUE[model])


def _in_folder(folder: Path) -> ModelFiles | None:
    for network in (folder / "model.onnx", folder / _NETWORK):
        if os.path.isfile(network) and os.path.isfile(folder / _TOKENIZER):
            return ModelFiles(folder / _TOKENIZER, network)
    return None


def _in_hub_cache(entry: Model) -> ModelFiles | None:
    """Reads the cache's documented layout: the hub's own look-up imports its HTTP client, which takes 0.2 s."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{entry.source.replace('/', '--')}")
    try:
        commit = (repository / "refs" / "main").read_text().strip()
    except OSError:
        return None
    return _in_folder(repository / "snapshots" / commit)


def _download(model: str, entry: Model) -> ModelFiles:
    from huggingface_hub import hf_hub_download

    logging.getLogger("recoskq").warning(
        "Downloading the model %s (%d MB, %s). Later runs skip this.", model, entry.megabytes, entry.licence
    )
    try:
        return ModelFiles(*(Path(hf_hub_download(entry.source, name)) for name in (_TOKENIZER, _NETWORK)))
    except Exception as error:
        # The hub's client raises its HTTP library's errors, and that library varies with its version.
        fix = "set HF_HOME to a writable folder" if isinstance(error, PermissionError) else "check the network"
        raise PartError(
            f"The model {model!r} is not on this machine, and downloading {entry.source} failed "
            f"({type(error).__name__}). Either {fix}, or search without a model: --similarity exact."
        ) from error
