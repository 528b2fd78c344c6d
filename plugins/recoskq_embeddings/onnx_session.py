"""Opens an ONNX network, by way of an optimised copy in the cache.

The copy keeps its weights in a file that ONNX Runtime maps into memory, and opens four times faster.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from recoskq.toolkit import cache_folder, drafted

# Official builds report usage to Microsoft unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

onnxruntime.disable_telemetry_events()

_LEVELS = onnxruntime.GraphOptimizationLevel


def open_session(network: Path, fingerprint: str, threads: int = 0) -> Any:
    """An ONNX Runtime session for the network, on that many threads, or with 0 on all cores."""
    if cache := cache_folder("networks"):
        copy = cache / f"{fingerprint}-{onnxruntime.__version__}"
        # Whatever goes wrong with the copy, such as a full disk, the original still serves.
        with suppress(Exception):
            if not copy.exists():
                _optimise(network, copy)
            # Damaged weights would load, and give wrong scores.
            if (copy / "checksum").read_text() == _checksum(copy):
                return _session(copy / "model.onnx", _options(_LEVELS.ORT_DISABLE_ALL, threads))
        shutil.rmtree(copy, ignore_errors=True)
    return _session(network, _options(_LEVELS.ORT_ENABLE_EXTENDED, threads))


def _optimise(network: Path, copy: Path) -> None:
    # Another process may have got there first.
    with suppress(OSError), drafted(copy) as draft:
        draft.mkdir()
        # The highest level of optimisation would make the copy work only on this kind of processor.
        options = _options(_LEVELS.ORT_ENABLE_EXTENDED)
        options.optimized_model_filepath = str(draft / "model.onnx")
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
        _session(network, options)
        (draft / "checksum").write_text(_checksum(draft))


def _checksum(copy: Path) -> str:
    digest = xxhash.xxh3_64()
    for name in ("model.onnx", "weights"):
        digest.update(np.memmap(copy / name, mode="r").data)
    return digest.hexdigest()


def _options(level: Any, threads: int = 0) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.log_severity_level = level, 4
    options.intra_op_num_threads = threads
    # Idle threads would spin, and take the processor from the search.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def _session(network: Path, options: Any) -> Any:
    return onnxruntime.InferenceSession(str(network), options, providers=["CPUExecutionProvider"])
