"""The array layout and the compiled steps that indexes and solvers share."""

from recoskq.kernels.batch import Batch, query_of, settle
from recoskq.kernels.clock import Clock
from recoskq.kernels.formula import add_gap, combine, parts
from recoskq.kernels.jit import Direct, inlined, kernel, small_kernel, step
from recoskq.kernels.layout import (
    EXCLUDED,
    LARGEST,
    LEAF_SIZE,
    PIECE,
    SMALLEST,
    TOTAL,
    Array,
    Block,
    Record,
    View,
    frozen,
    record,
)
from recoskq.kernels.lookup import EVERY, collect, nearest, within
from recoskq.kernels.pack import pack
from recoskq.kernels.pieces import apart, first_point, line_length, open_point, open_run, place_at, split
from recoskq.kernels.rivals import has_clash, has_rival, is_rival, is_taken
from recoskq.kernels.uncompiled import record_at, uncompiled_if_small

__all__ = [
    "EVERY",
    "EXCLUDED",
    "LARGEST",
    "LEAF_SIZE",
    "PIECE",
    "SMALLEST",
    "TOTAL",
    "Array",
    "Batch",
    "Block",
    "Clock",
    "Direct",
    "Record",
    "View",
    "add_gap",
    "apart",
    "collect",
    "combine",
    "first_point",
    "frozen",
    "has_clash",
    "has_rival",
    "inlined",
    "is_rival",
    "is_taken",
    "kernel",
    "line_length",
    "nearest",
    "open_point",
    "open_run",
    "pack",
    "parts",
    "place_at",
    "query_of",
    "record",
    "record_at",
    "settle",
    "small_kernel",
    "split",
    "step",
    "uncompiled_if_small",
    "within",
]
