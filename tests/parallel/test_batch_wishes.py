"""Wishes in the cells of a batch."""

import json
import re

import pytest

from street import BAD_WISHES, WISHES, as_flags, ids_in, street_flags, written_table


@pytest.fixture
def batch(cli, tmp_path):
    """Answers a row for each cell. Returns the exit status and the answers."""

    def run(cells, *flags):
        rows = [(number, 0, 0, cell) for number, cell in enumerate(cells)]
        table = written_table(tmp_path / "queries.csv", ("id", "x", "y", "keywords"), *rows)
        status, out, _ = cli("batch", table, *street_flags(tmp_path), *flags)
        return status, [json.loads(line) for line in out.splitlines()]

    return run


@pytest.mark.parametrize(("wishes", "text", "options", "expected"), WISHES)
def test_a_cell_holds_wishes_or_an_answers_query(batch, wishes, text, options, expected):
    status, answers = batch([text, json.dumps(wishes)], *as_flags(options))
    assert (status, [ids_in(answer) for answer in answers]) == (0, [expected] * 2)
    query = dict(answers[0]["query"])
    assert batch([json.dumps(query.pop("keywords"))], *as_flags(query)) == (0, answers[:1])


def test_a_bad_wish_spoils_only_its_own_row(batch):
    status, (*failed, last) = batch([*(text for _, text, _ in BAD_WISHES), "museum:count=2"])
    assert (status, ids_in(last)) == (2, ["m1", "m2"])
    for answer, (_, _, message) in zip(failed, BAD_WISHES, strict=True):
        assert re.search(message, answer["error"])


@pytest.mark.slow
def test_wishes_and_a_cost_in_a_file_reach_other_processes(batch, tmp_path, others_do_all):
    (tmp_path / "far.py").write_text("def farthest(distances, between, gaps):\n    return -distances.sum()\n")
    status, answers = batch(["museum:count=2"] * 3, "--workers", 2, "--cost", f"{tmp_path}/far.py:farthest")
    assert (status, [(ids_in(answer), answer["cost"]) for answer in answers]) == (0, [(["m2", "m3"], -5)] * 3)
