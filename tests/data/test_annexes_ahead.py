import os
import tempfile
import threading
from functools import partial

import numpy as np
import psutil
import pytest

from recoskq.data import annexes_ahead as ahead
from recoskq.toolkit import annexes_ahead


def whose():
    return {"process": np.array([os.getpid()])}


def only_in(process):
    if os.getpid() != process:
        os._exit(1)
    return whose()


def never_ends():
    threading.Event().wait()


def processes(annexes):
    return [annex.arrays["process"][0] for annex in annexes]


def second_process():
    (helper,) = ahead._helpers.get()
    return helper._process


@pytest.fixture(autouse=True)
def two_cores(monkeypatch, tmp_path):
    monkeypatch.setattr(ahead, "_cores", lambda: 2)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_nothing_is_made_ahead_unless_all_will_be_needed(tmp_path):
    annexes = annexes_ahead({"one": whose, "other": whose})
    assert list(tmp_path.iterdir()) == []
    assert processes(annexes) == [os.getpid()] * 2


def test_this_process_makes_what_the_second_does_not():
    with ahead.needing_annexes():
        annexes = annexes_ahead({"made": whose, "failed": partial(only_in, os.getpid()), "left": whose})
        second_process().wait()
        assert [annex.kind for annex in annexes] == ["made", "failed", "left"]
        assert processes(annexes) == [second_process().pid, os.getpid(), os.getpid()]


def test_a_function_that_cannot_be_pickled_runs_here():
    with ahead.needing_annexes():
        assert processes(annexes_ahead({"one": lambda: whose()})) == [os.getpid()]


def test_there_is_one_second_process_at_a_time_and_it_leaves_nothing(tmp_path):
    with ahead.needing_annexes():
        annexes_ahead({"one": never_ends})
        assert processes(annexes_ahead({"other": whose})) == [os.getpid()]
        process = second_process().pid
    assert not psutil.pid_exists(process)
    assert list(tmp_path.iterdir()) == []
