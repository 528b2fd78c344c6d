"""The bundled model against its development set, and the data that it is trained on."""

import random
import re

import pytest

from conftest import ROOT, python
from recoskq_models.training.corpus import Corpus
from recoskq_models.training.kinds import Kinds
from recoskq_models.training.markup import read_sentences
from recoskq_models.visitor_text import FOLDER
from recoskq_understanding import visitor_model

DATA = ROOT / "models" / "data"


@pytest.mark.slow
def test_the_development_set_is_understood():
    """The floors lie a little below what the model reaches, since processors round differently."""
    result = python(ROOT / "benchmarks" / "understanding.py", DATA / "dev", "--no-recall")
    rows = re.findall(r"(?m)^\| (English|other languages|nonsense) \| \d+ \| ([\d.]+)", result.stdout)
    floors = [
        ("English", 0.93),
        ("other languages", 0.93),
        ("English", 0.92),
        ("nonsense", 0.93),
        ("other languages", 0.88),
    ]
    assert [title for title, _ in rows] == [title for title, _ in floors], result.stderr
    assert all(float(share) >= floor for (_, share), (_, floor) in zip(rows, floors, strict=True)), rows


def test_the_model_fits_its_size_and_the_ontology():
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) <= 45e6
    assert set(visitor_model().kinds) <= set(Kinds().names)


@pytest.mark.slow
def test_the_training_data_reads_and_one_seed_draws_the_same():
    first, second = (Corpus(DATA, Kinds(), random.Random(3)).draw_sentences() for _ in range(2))
    assert first == second and len({sentence.language for sentence in first}) >= 11


@pytest.mark.parametrize(
    ("marked", "fault"),
    [("a [pint|w:Ale]", "unknown kind Ale"), ("[two|n:2] bars", "needs a pointer"), ("a [pint|w:Beer", "faulty mark")],
)
def test_a_faulty_label_is_named_with_its_line(tmp_path, marked, fault):
    (tmp_path / "mine.tsv").write_text(f"# A comment\nen\t{marked}\n")
    with pytest.raises(ValueError, match=f"mine.tsv:2: .*{fault}"):
        list(read_sentences(tmp_path / "mine.tsv", {"Beer"}))
