"""Compiled kernels are kept between runs, and a cache in any state does no harm."""

import numpy as np
import pytest

from recoskq.kernels import kernel, store


def total(values):
    return values[0] + values[1]


def compilations():
    """How often a new process's copy of the kernel is compiled, to give the right result."""
    own = kernel(total)
    assert own(np.array([1.0, 2.0])) == 3.0
    return own.compiled.stats.cache_misses.total()


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOSKQ_CACHE", str(tmp_path))
    assert [compilations(), compilations()] == [1, 0]
    (file,) = tmp_path.glob("kernels/*/*")
    return file


def test_damaged_machine_code_is_never_run(stored):
    content = bytearray(stored.read_bytes())
    content[len(content) // 4] ^= 0xFF
    stored.write_bytes(content)
    assert [compilations(), compilations()] == [1, 0]


def test_a_cache_that_cannot_be_written_is_still_read(stored, monkeypatch):
    monkeypatch.setattr(store, "cache_folder", lambda *names: None)
    assert compilations() == 0
    stored.unlink()
    assert [compilations(), compilations()] == [1, 1]
