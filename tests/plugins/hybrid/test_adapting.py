"""`recoskq adapt`, and searching with what it writes."""

import random
import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recoskq
from conftest import EXAMPLES, python
from recoskq_hybrid.adapting.held_out import held_out_parts
from recoskq_hybrid.adapting.team_texts import Text, team_texts
from recoskq_models.training.calibration import calibration
from recoskq_models.training.team_fitting import fitted_head
from recoskq_taxonomies import load_ontology

CLASSES, PHRASES, PLACES = (EXAMPLES / "harbour" / name for name in ("classes.ttl", "phrases.csv", "places.csv"))
AT = {"lat": 50.15, "lon": -5.06}

# The bundled ontology has "museum" as a label of its own.
OPERATIC = ("Wagner", "hear an aria", "museum")


STUDY = """
data = "places.csv"
queries = "queries.csv"

[experiments.adapting]
similarity = ["{}"]
"""


def hybrid(**options):
    return recoskq.Registry().create("similarity", "hybrid", **{key: str(value) for key, value in options.items()})


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    file = tmp_path_factory.mktemp("adapted") / "harbour.npz"
    return file, hybrid(ontology=CLASSES).adapt(file, PHRASES)


@pytest.fixture(scope="module")
def engine(learned):
    return recoskq.Engine(PLACES, similarity=f"hybrid:ontology={CLASSES},adapted={learned[0]}")


@pytest.fixture(scope="module")
def operatic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("operatic")
    (folder / "classes.ttl").write_text(CLASSES.read_text("utf-8") + ":OperaHouse a owl:Class .\n", "utf-8")
    examples = "".join(f"{phrase},OperaHouse\n" for phrase in OPERATIC)
    (folder / "phrases.csv").write_text(PHRASES.read_text("utf-8") + examples, "utf-8")
    hybrid(ontology=folder / "classes.ttl").adapt(folder / "team.npz", folder / "phrases.csv")
    return hybrid(ontology=folder / "classes.ttl", adapted=folder / "team.npz")


def terms(engine, keyword):
    return [match.term for match in engine.search([keyword], **AT).matches]


def test_it_reports_a_gain_on_held_out_phrases(learned):
    report = learned[1]
    assert (report.classes, report.labels, report.examples, report.held_out) == (10, 10, 81, 80)
    # With the held-out phrases among those that it learns from, nearly all would be right.
    assert report.before.top_1 + report.margin < report.after.top_1 < 0.8
    assert report.after.unwanted < 0.05


def test_new_phrases_find_their_class_only_after_adapting(engine):
    plain = recoskq.Engine(PLACES, similarity=hybrid(ontology=CLASSES))
    for phrase, term in {"hole in my sail": "Sailmaker", "empty the toilet tank": "PumpOut"}.items():
        assert (terms(plain, phrase), terms(engine, phrase)) == ([], [term])


def test_every_example_finds_what_it_was_given(engine):
    for phrase, name in (line.split(",") for line in PHRASES.read_text(encoding="utf-8").splitlines()[1:]):
        assert terms(engine, phrase) == ([name] if name else []), phrase


@pytest.mark.parametrize(
    "terms", [["Sailmaker"], ["amenity=theatre", "shop=bakery"], ["shop=bakery", "tourism=museum"]]
)
def test_an_example_gets_the_answer_of_its_label_whatever_the_data_has(terms, operatic):
    places = recoskq.Places([(0, number) for number in range(len(terms))], [[term] for term in terms], planar=True)
    engine = recoskq.Engine(places, similarity=operatic)
    for least in (None, 0.3):
        label, *examples = (engine.matcher.meaning(text, least) for text in ("opera house", *OPERATIC))
        assert examples == [label] * len(OPERATIC)
    assert bool(engine.search(["Wagner"], x=0, y=0).matches) == ("amenity=theatre" in terms)


def test_other_wishes_are_read_as_before(engine):
    found = {word: terms(engine, word) for word in ("flat white", "my tooth hurts", "xqzvk", "philosophy")}
    assert found == {"flat white": ["cafe"], "my tooth hurts": [], "xqzvk": [], "philosophy": []}


def test_the_command_needs_no_pytorch_and_prints_a_spec_that_a_study_can_use(tmp_path, monkeypatch, cli):
    shutil.copytree(CLASSES.parent, tmp_path / "team")
    monkeypatch.chdir(tmp_path / "team")
    program = "import sys, recoskq.cli; print(recoskq.cli.main(sys.argv[1:]), 'torch' in sys.modules)"
    *_, advice, end = python(
        "-c", program, *"adapt classes.ttl --examples phrases.csv -o team.npz".split()
    ).stdout.splitlines()
    assert (advice, end) == ("Use it with: --similarity hybrid:ontology=classes.ttl,adapted=team.npz", "0 False")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "team/queries.csv").write_text("lat,lon,keywords,relevant\n50.15,-5.06,hole in my sail,Sailmaker\n")
    (tmp_path / "team/study.toml").write_text(STUDY.format(advice.split()[-1]))
    assert cli("evaluate", "team/study.toml", "--output", "results")[0] == 0
    assert "North Loft,Sailmaker" in (tmp_path / "results/keywords.csv").read_text()


def test_the_order_of_the_ontologys_file_does_not_matter_but_its_classes_do(learned, tmp_path):
    lines, changed = CLASSES.read_text().splitlines(), tmp_path / "changed.ttl"
    changed.write_text("\n".join([*lines[:5], *lines[:4:-1], ":Chandlery rdfs:subClassOf :Sailmaker ."]))
    engine = recoskq.Engine(PLACES, similarity=hybrid(ontology=changed, adapted=learned[0]))
    assert terms(engine, "empty the toilet tank") == ["PumpOut"]
    changed.write_text("\n".join([*lines, ":Slipway a owl:Class ."]))
    with pytest.raises(recoskq.DataError, match=r"'Slipway'.*recoskq adapt"):
        hybrid(ontology=changed, adapted=learned[0])


def test_a_file_that_cannot_serve_is_refused(learned, tmp_path, monkeypatch):
    whole, file = learned[0].read_bytes(), tmp_path / "team.npz"
    for content in (b"", b"text", whole[:-500], whole[:9000] + bytes(100) + whole[9100:]):
        file.write_bytes(content)
        with pytest.raises(recoskq.DataError, match="is damaged"):
            hybrid(ontology=CLASSES, adapted=file)
    for options in ({}, {"ontology": CLASSES, "model": "none"}):
        with pytest.raises(recoskq.SpecError, match="hybrid:ontology=FILE,adapted=FILE"):
            hybrid(adapted=learned[0], **options)
    monkeypatch.setattr("recoskq_hybrid.adapting.adaptation.BothVectors.fingerprint", "retrained")
    with pytest.raises(recoskq.DataError, match="another version"):
        hybrid(ontology=CLASSES, adapted=learned[0])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("phrase,class\nnew jib,Sailmakr\n", "line 2: the ontology has no class 'Sailmakr'. Write 'sailmaker'"),
        ("phrase,class\n,Rigger\n", "line 2: '' is no phrase"),
        ("phrase,class\nrope, line,Chandlery\n", "line 2: it has 3 cells"),
        ("new jib,Sailmaker\n", "needs a header with the columns phrase and class"),
        ("phrase,class\nnew jib,Sailmaker\n", "Only 1 texts can be held out"),
    ],
)
def test_faulty_examples_get_one_message_and_nothing_is_written(table, message, tmp_path, cli):
    (tmp_path / "phrases.csv").write_text(table)
    status, _, errors = cli("adapt", CLASSES, "--examples", tmp_path / "phrases.csv", "-o", tmp_path / "team.npz")
    assert (status, (tmp_path / "team.npz").exists()) == (2, False)
    assert message in errors


def test_another_kind_of_file_is_not_overwritten(tmp_path, cli):
    own = shutil.copy(PHRASES, tmp_path / "phrases.csv")
    status, _, errors = cli("adapt", CLASSES, "--examples", own, "-o", own)
    assert (status, own.read_bytes(), "left alone" in errors) == (2, PHRASES.read_bytes(), True)


def test_a_spreadsheets_export_reads_as_a_clean_table(tmp_path):
    clean, saved, ontology = tmp_path / "clean.csv", tmp_path / "saved.csv", load_ontology(CLASSES)
    clean.write_text("phrase,class\nmât cassé,Rigger\nmât cassé,BoatHoist\n", encoding="utf-8")
    saved.write_text(
        'Our list\r\n\r\nClass;Phrase;Note\r\n"rigger; Boat hoist"; Mât  cassé;x\r\n;;\r\n', encoding="utf-16"
    )
    assert team_texts(ontology, saved) == team_texts(ontology, clean)
    assert len(team_texts(ontology, clean)["mat casse"].concepts) == 2


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.lists(st.integers(1, 4), max_size=2, unique=True), max_size=30))
def test_a_text_is_held_out_at_most_once_and_each_class_keeps_a_label(labelled):
    texts = [Text(str(row), concepts) for row, concepts in enumerate(labelled)]
    parts = held_out_parts(texts, random.Random(0))
    assert set(Counter(row for part in parts for row in part).values()) <= {1}
    for part in parts:
        kept = {concept for row, concepts in enumerate(labelled) if row not in part for concept in concepts}
        assert kept == {concept for concepts in labelled for concept in concepts}


def test_the_map_shrinks_what_differs_within_classes():
    rng = np.random.default_rng(0)
    meanings, language = rng.normal(size=(40, 30)), 3 * rng.normal(size=30)
    first, second = (meanings + language).astype(np.float32), (meanings - language).astype(np.float32)
    # Half of the classes have a text in the second language, which draws that language's other texts to them.
    vectors, classes = np.vstack([first, second[:20]]), [[number % 40] for number in range(60)]
    head = fitted_head(vectors, classes, 40, np.zeros(30, np.float32))
    assert ((second[20:] @ vectors.T).argmax(axis=1) >= 40).all()
    assert (head.scores(second[20:])[:, :-1].argmax(axis=1) == np.arange(20, 40)).mean() > 0.8


def test_the_calibration_recovers_known_weights():
    rng, weights = np.random.default_rng(0), np.array([0.8, 0.4, 1.5])
    inputs = np.column_stack([-rng.exponential(3, (20_000, 2)), np.ones(20_000)]).astype(np.float32)
    serves = rng.random(20_000) < 1 / (1 + np.exp(-inputs @ weights))
    assert calibration(inputs, serves) == pytest.approx(weights, abs=0.08)
