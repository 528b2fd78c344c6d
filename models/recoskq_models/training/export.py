"""Writes a trained network as the files that the package ships."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tokenizers import Tokenizer
from torch.nn import functional

from recoskq_models.training.fused_attention import FusedAttention
from recoskq_models.training.network import ByteRows, Network, Outputs


def export(network: Network, tokenizer: Tokenizer, kinds: Sequence[str], weights: list[float], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.letters = ByteRows(next(network.letters.parameters()).detach())
    for layer in network.encoder.encoder.layer:
        layer.attention.self = FusedAttention(layer.attention.self)
    example = torch.ones(2, 5, dtype=torch.long), torch.ones(2, 5, dtype=torch.long), torch.ones(2, 7, dtype=torch.long)
    axes = {name: {0: "texts", 1: "tokens"} for name in ("tokens", "mask", "marks")}
    with tempfile.TemporaryDirectory() as scratch:
        whole, fused = f"{scratch}/whole.onnx", f"{scratch}/fused.onnx"
        torch.onnx.export(
            network,
            example,
            whole,
            input_names=["tokens", "mask", "letters"],
            output_names=list(Outputs._fields),
            dynamic_axes=axes | {"letters": {0: "texts", 1: "runs"}, "vectors": {0: "texts"}, "meanings": {0: "texts"}},
            opset_version=17,
            dynamo=False,
        )
        config = network.encoder.config
        optimize_model(whole, "bert", config.num_attention_heads, config.hidden_size, opt_level=0).save_model_to_file(
            fused
        )
        # Seven bits keep the sums from overflowing on processors that lack the newest instructions.
        quantize_dynamic(
            fused,
            folder / "model.onnx",
            ["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": 1},
        )
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    np.save(folder / "kinds.npy", functional.normalize(network.kinds.detach(), dim=1).numpy().astype(np.float16))
    (folder / "kinds.json").write_text(json.dumps({"calibration": weights, "kinds": list(kinds)}), encoding="utf-8")
