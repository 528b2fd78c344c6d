"""The files that `recoskq judge` writes."""

import csv

import pytest

import recoskq
from judged_town import write_study
from recoskq import judgments
from recoskq.judgments.experiment import read_experiment
from recoskq.judgments.sittings import Sittings, open_store

TITLE = "<script>50% & more</script>"


def rows_of(file):
    with file.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def grade_of(stop):
    return 3 - int(stop["kinds"][0][-1]) // 2


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three scripted participants have judged every pair, and the third grades everything as wrong."""
    study = write_study(tmp_path_factory.mktemp("judged"), queries=8)
    study.write_text(study.read_text().replace("The zeta study", TITLE))
    with open_store(study.with_name("judged.sqlite"), read_experiment(study)) as store:
        for token in "123":
            while trial := Sittings(store, 1000).trial(token)[1]:
                stops = [*trial.a.shown["stops"], *trial.b.shown["stops"]]
                grades = [(stop["wishes"][0], stop["id"], grade_of(stop) * (token != "3")) for stop in stops]
                side = "a" if trial.a.shown["length"] < trial.b.shown["length"] else "b"
                store.judge(token, trial.number, side, grades, 7)
    judgments.analyse(study.with_name("judged.sqlite"), output=study.with_name("judged-report"))
    return study.parent


def test_the_report_has_every_part_and_keeps_text_as_text(folder):
    page = (folder / "judged-report" / "report.html").read_text("utf-8")
    assert ("<script>" in page, page.count("<svg "), page.count("<table>")) == (False, 3, 6)
    assert "3 participants made" in page
    assert r"50\% \& more" in (folder / "judged-report" / "tables" / "weights.tex").read_text("utf-8")
    costs = {row["cost"] for row in rows_of(folder / "judged-report" / "predictions.csv")}
    assert (len(costs), {"type2", "route", "type1 · weights=zeta_apt"} <= costs) == (9, True)
    assert rows_of(folder / "judged-report" / "agreement.csv")[0]["alpha"] == "1.0"


def test_the_table_of_choices_has_the_sides_as_they_were_shown(folder):
    rows = rows_of(folder / "judged-report" / "choices.csv")
    assert {row["choice"] for row in rows} == {"a", "b"}
    assert all((row["choice"] == "a") == (float(row["a_route"]) < float(row["b_route"])) for row in rows)


def test_ratings_become_graded_judgments_that_a_study_and_ir_measures_agree_on(folder):
    ir_measures = pytest.importorskip("ir_measures")
    report, study = folder / "judged-report", folder / "study.toml"
    qrels = list(ir_measures.read_trec_qrels(str(report / "trec" / "qrels.txt")))
    stars = {row["id"]: int(row["keywords"][-1]) for row in rows_of(folder / "places.csv")}
    assert all(each.relevance == 3 - stars[each.doc_id] // 2 for each in qrels)

    rated = report / "rated-queries.csv"
    assert all(row["relevant"].startswith("place:") and ";|" not in row["relevant"] for row in rows_of(rated))
    results = recoskq.evaluate(study, queries=str(rated), depth=1, output=folder / "again", workers=1)
    (again,) = (folder / "again" / "trec").iterdir()
    answerable = {each.query_id for each in qrels if each.relevance}
    qrels = [each for each in qrels if each.query_id in answerable]
    assert set(ir_measures.read_trec_qrels(str(again / "qrels.txt"))) == set(qrels)
    for row in results.summary:
        name = row["configuration"].replace("=", "-").replace("_", "-")
        run = list(ir_measures.read_trec_run(str(report / "trec" / f"{name}.run")))
        measure = ir_measures.nDCG @ 1
        assert ir_measures.calc_aggregate([measure], qrels, run)[measure] == pytest.approx(row["ndcg"])


def test_the_command_writes_the_report_again_but_not_over_an_edited_file(folder, cli, tmp_path):
    assert cli("judge", "report", folder / "judged.sqlite")[0] == 0
    (tmp_path / "choices.csv").write_text("mine")
    status, _, message = cli("judge", "report", folder / "judged.sqlite", "--output", tmp_path)
    assert (status, "choices.csv" in message, (tmp_path / "choices.csv").read_text()) == (2, True, "mine")


def test_simulated_participants_are_called_that_everywhere(folder, cli, tmp_path):
    status, text, _ = cli("judge", "simulate", folder / "study.toml", "--weights", "2,1,1", "--output", tmp_path)
    assert (status, "15 simulated participants" in text) == (0, True)
    files = [file for pattern in ("*.html", "*.tex", "*.svg", "*.csv") for file in tmp_path.rglob(pattern)]
    assert len(files) == 16
    assert [file.name for file in files if "simulated" not in file.read_text("utf-8")] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["report", "none.sqlite"], "There is no file of judgments 'none.sqlite'"),
        (["report", "study.toml"], "'study.toml' is not a file of judgments"),
        (["simulate", "study.toml", "--weights", "1,x"], "must be three numbers"),
        (["simulate", "study.toml", "--weights", "1,1,1", "--noise", "0"], "noise = 0.0 must be"),
        (["simulate", "study.toml", "--weights", "1,1,1", "--each", "0"], "each = 0 must be"),
        (["simulate", "helsinki", "--weights", "1,1,1"], "Choose one with --only: similarities"),
        ([], "required: ACTION"),
    ],
)
def test_bad_input_names_the_value(folder, cli, monkeypatch, words, message):
    monkeypatch.chdir(folder)
    status, _, errors = cli("judge", *words)
    assert (status, message in errors) == (2, True), errors
