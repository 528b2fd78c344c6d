"""Finds an ONNX model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from recoskq import SpecError
from recoskq_embeddings.hugging_face import cached_snapshot, downloading, is_damaged
from recoskq_models import CATALOGUE, names_for

_TOKENIZER, _NETWORK = "tokenizer.json", "onnx/model.onnx"
_NAMES = names_for("embedding")


class ModelFiles(NamedTuple):
    """The two files of an ONNX model."""

    tokenizer: Path
    network: Path


def check_model(model: str) -> None:
    if model in _NAMES or _in_folder(Path(model).expanduser()):
        return
    if model in CATALOGUE:
        raise SpecError(
            f"The model {model!r} does not run on ONNX Runtime. "
            f"Use --similarity {CATALOGUE[model].backend}:model={model}."
        )
    raise SpecError(
        f"There is no model {model!r}. Choose from: {', '.join(_NAMES)}; "
        f"or give a folder that holds {_TOKENIZER} and model.onnx."
    )


def model_files(model: str, patient: bool = False) -> ModelFiles:
    """The model's files, downloaded if need be.

    With `patient`, it waits for a slow network and verifies cached files. Otherwise it gives up within seconds.
    """
    if model not in _NAMES and (files := _in_folder(Path(model).expanduser())):
        return files
    repository = CATALOGUE[model].source
    files = _in_folder(snapshot) if (snapshot := cached_snapshot(repository)) else None
    if files and not (patient and any(map(is_damaged, files))):
        return files
    with downloading(model, repository, _NETWORK, patient):
        from huggingface_hub import hf_hub_download

        fetch = partial(hf_hub_download, repository, revision=CATALOGUE[model].revision, force_download=bool(files))
        return ModelFiles(Path(fetch(_TOKENIZER)), Path(fetch(_NETWORK)))


def _in_folder(folder: Path) -> ModelFiles | None:
    for network in (folder / "model.onnx", folder / _NETWORK):
        if os.path.isfile(network) and os.path.isfile(folder / _TOKENIZER):
            return ModelFiles(folder / _TOKENIZER, network)
    return None
