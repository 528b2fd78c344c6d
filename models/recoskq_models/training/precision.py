"""The precision in which the network is trained."""

import functools

import torch


@functools.cache
def has_bfloat16() -> bool:
    """Whether the processor has instructions for it. PyTorch emulates them otherwise, which is many times slower."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def fastest_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
