"""How a transformer's folder says that it must be used: its prompts, its pooling and the form of its input."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from recoskq import PartError

# The E5 models need these prompts, but say so only in their model cards.
_E5_NAME = re.compile(r"\be5-(small|base|large)(-v2|-unsupervised)?(-onnx)?$", re.IGNORECASE)
_E5_QUERY, _E5_DOCUMENT = "query: ", "passage: "

# The older form of a pooling's configuration has a flag for each mode. Several modes are joined in this order.
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}

_MOST_TOKENS = 128


class Prompts(NamedTuple):
    """What stands before a keyword, and before a term's label."""

    query: str
    document: str


class GivenPrompts(NamedTuple):
    """The prompts of a spec. None leaves one to the model, and "none" removes it."""

    query: str | None = None
    document: str | None = None


class Pipeline(NamedTuple):
    """The steps around the network, as sentence-transformers saves them."""

    pooling: tuple[str, ...]
    pools_prompt: bool
    lowers_case: bool
    most_tokens: int
    further_steps: tuple[str, ...]  # the kinds of module that follow the pooling, such as Dense


def prompts_of(folder: Path, given: GivenPrompts) -> Prompts:
    settings = _read(folder / "config_sentence_transformers.json", dict)
    declared = {name: text for name, text in (settings.get("prompts") or {}).items() if text}
    default = declared.get(settings.get("default_prompt_name"), "")
    document = next((declared[name] for name in ("document", "passage", "corpus") if name in declared), default)
    own = Prompts(declared.get("query", default), document)
    if not declared and _is_e5(folder):
        own = Prompts(_E5_QUERY, _E5_DOCUMENT)
    # A spec's values lose their spaces.
    return Prompts(
        *(kept if text is None else "" if text == "none" else f"{text} " for kept, text in zip(own, given, strict=True))
    )


def _is_e5(folder: Path) -> bool:
    name = folder.parents[1].name if folder.parent.name == "snapshots" else folder.name
    origin = str(_read(folder / "config.json", dict).get("_name_or_path", ""))
    card = (folder / "README.md").read_text("utf-8", "replace") if os.path.isfile(folder / "README.md") else ""
    is_named = bool(_E5_NAME.search(name) or _E5_NAME.search(origin))
    return is_named or (f'"{_E5_QUERY}"' in card and f'"{_E5_DOCUMENT}"' in card)


def pipeline_of(folder: Path) -> Pipeline:
    """A folder that declares nothing is mean-pooled, as sentence-transformers does it."""
    modules = {str(each.get("type")).rpartition(".")[2]: each for each in _read(folder / "modules.json", list)}
    pooling = _read(folder / modules.get("Pooling", {}).get("path", "1_Pooling") / "config.json", dict)
    modes = pooling.get("pooling_mode") or [mode for flag, mode in _POOLING_FLAGS.items() if pooling.get(flag)]
    inputs = _read(folder / "sentence_bert_config.json", dict)
    return Pipeline(
        (modes,) if isinstance(modes, str) else tuple(modes) or ("mean",),
        pooling.get("include_prompt", True),
        inputs.get("do_lower_case", False),
        min(inputs.get("max_seq_length") or _MOST_TOKENS, _MOST_TOKENS),
        tuple(kind for kind in modules if kind not in ("Transformer", "Pooling", "Normalize")),
    )


def _read(file: Path, shape: type[list[Any]] | type[dict[str, Any]]) -> Any:
    """The JSON in a file, which is empty if the file is missing."""
    if not os.path.isfile(file):
        return shape()
    try:
        content = json.loads(file.read_bytes())
        if not isinstance(content, shape) or (shape is list and not all(isinstance(each, dict) for each in content)):
            raise ValueError("it has the wrong shape")
    except ValueError as error:
        raise PartError(f"The model's settings in {file} cannot be read ({error}). Replace that file.") from None
    return content
