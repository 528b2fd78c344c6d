"""`recoskq compare`, and `recoskq similarity` on data and on rated pairs."""

import json

import numpy as np
import pytest

import recoskq
from recoskq.evaluation.word_pairs import Pair, read_pairs, spearman

QUERY = "museum", "eatery", "--data", "helsinki", "--at", "60.17,24.94"
PAIRS = [Pair("car", "automobile", 3.9), Pair("bird", "crane", 2.5), Pair("noon", "string", 0.0)]


def test_compare_gives_what_each_search_gives(cli):
    flags = "--similarity", "exact", "--similarity", "wordnet", "--cost", "type1", "--cost", "type3"
    status, output, _ = cli("compare", *QUERY, *flags, "--scale", 500, "--format", "json")
    answers = json.loads(output)
    assert (status, list(answers)) == (0, ["exact · type1", "exact · type3", "wordnet · type1", "wordnet · type3"])
    engine = recoskq.Engine("helsinki", similarity="wordnet")
    assert answers["wordnet · type3"]["cost"] == engine.search(QUERY[:2], at=QUERY[-1], cost="type3", scale=500).cost


def test_compare_shows_the_others_when_one_fails(cli):
    status, output, errors = cli("compare", *QUERY, *(f"--similarity={name}" for name in ("exact", "nope", "wordnet")))
    assert (status, "nope failed" in errors) == (2, True)
    for expected in ("unmatched: unknown", "amenity=restaurant", "1 of 2", "2 of 2", "unmatched keyword is free"):
        assert expected in output


def test_compare_tells_a_bad_query_once(cli):
    status, _, errors = cli("compare", *QUERY[:-1], "999,0", "--similarity=exact", "--index=rtree", "--index=irtree")
    assert (status, errors.count("999")) == (2, 1)


def test_a_words_best_terms(cli, tmp_path):
    (tmp_path / "p.csv").write_text("x,y,keywords\n0,0,poodle\n1,1,poodle;cat\n2,2,teapot\n")
    flags = "--data", tmp_path / "p.csv", "--planar", "--similarity", "wordnet"
    status, output, _ = cli("similarity", "dog", *flags, "--top", 2)
    first, second = (line.split() for line in output.splitlines()[1:])
    assert (status, first, second[1:]) == (0, ["1.000", "2", "narrower", "poodle"], ["1", "no", "cat"])
    assert cli("similarity", "xqzv", *flags)[:2] == (1, "")


@pytest.mark.parametrize("words", [[], ["a"], ["a", "b", "--data", "helsinki"], ["a", "b", "--top", "3"]])
def test_similarity_needs_one_of_its_uses(cli, words):
    status, _, errors = cli("similarity", *words)
    assert (status, "--data" in errors) == (2, True)


@pytest.mark.parametrize(
    "text",
    [
        "car\tautomobile\t3.9\nbird\tcrane\t2.5\n\nnoon\tstring\t0",
        "# word word 1\ncar  automobile 3.9\nbird crane 2.5\nnoon string 0\n",
        "\ufeffWord 1;Word 2;Mean\r\ncar;automobile;3,9\r\nbird;crane;2,5\r\nnoon;string;0\r\n;;\r\n",
        ',a,b,POS,rating,sd\n0,"car",automobile,N,3.9,1\n1,bird,crane,N,2.5,1\n2,noon,string,N,0,1\n',
    ],
)
def test_pair_files(tmp_path, text):
    (tmp_path / "pairs.txt").write_bytes(text.encode())
    assert read_pairs(tmp_path / "pairs.txt") == PAIRS


@pytest.mark.parametrize("text", ["a,b,1\nc,d,2\ne,f\ng,h,3\n", "Title\none,two,mean,sd\na,b,,1\nc,d,2,1\ne,f,3,1\n"])
def test_a_broken_pair_is_named(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(recoskq.DataError, match="line 3"):
        read_pairs(tmp_path / "pairs.txt")


def test_spearman_agrees_with_scipy():
    stats = pytest.importorskip("scipy.stats")
    one, other = np.random.default_rng(0).integers(5, size=(2, 50)).tolist()
    assert spearman(one, other) == pytest.approx(stats.spearmanr(one, other).statistic)
    assert spearman([1, 1, 1], [1, 2, 3]) is None


def test_rated_pairs_are_scored_with_and_without_unknown_words(cli, tmp_path):
    (tmp_path / "pairs.csv").write_text("car,automobile,4\ndog,wolf,3\ndog,noon,1\ncar,xqzv,2\n")
    status, output, errors = cli(
        "similarity", "--pairs", tmp_path / "pairs.csv", "--similarity", "wordnet:measure=path"
    )
    assert [line.partition(",")[0] for line in output.splitlines()] == ["Spearman 0.800", "Spearman 1.000"]
    assert (status, "xqzv" in errors) == (0, True)
