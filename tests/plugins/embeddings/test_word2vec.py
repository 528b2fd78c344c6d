"""The `word2vec` similarity, on small files that the tests write."""

import bz2
import gzip
import hashlib
import json
import math
import os
import pickle
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from test_models import serving

import recoskq
import recoskq.testing
from conftest import planar_engine, python
from recoskq_embeddings import word_table

gensim = pytest.importorskip("gensim", reason="gensim is not installed")

VECTORS = {
    "Bar": [0, 0, 0, -1],
    "pharmacy": [2, 0, 0, 0],
    "drugstore": [4, 3, 0, 0],
    "museum": [0, 0, 5, 0],
    "art": [0, 1, 0, 0],
    "ice_cream": [0, 0, 0, 1],
    "ice": [0, -1, 0, 0],
    "cream": [0, -1, 0, 0],
    "gelato": [0, 0, 5, 12],
    "bar": [-1, 0, 0, 0],
    "Café": [-3, 4, 0, 0],
    "volcano": [0, -1, 0, -1],
    "寿司": [0, 0, -1, 0],
}
GLOVE = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items()).encode()
HEADER = f"{len(VECTORS)} 4\n".encode()
PLACES = [(0, 0, "amenity=pharmacy"), (0, 1, "tourism=museum"), (0, 2, "shop=ice_cream"), (0, 3, "shop=xqzv")]


def binary(ending=b""):
    return HEADER + b"".join(f"{word} ".encode() + np.float32(row).tobytes() + ending for word, row in VECTORS.items())


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(word_table, "cache_folder", lambda name: tmp_path / name)
    (tmp_path / "words").mkdir()
    return tmp_path / "words"


@pytest.fixture
def spec(tmp_path):
    def write(content=GLOVE, name="vectors"):
        (tmp_path / name).write_bytes(content)
        return f"word2vec:file={tmp_path / name}"

    return write


def search(keyword, similarity, **options):
    return planar_engine(*PLACES, similarity=similarity).search([keyword], x=0, y=0, **options)


def encode(similarity, *texts):
    return recoskq.Registry().create("similarity", similarity).encoder.encode(texts)


def unit(*rows):
    return pytest.approx(np.array(rows) / np.linalg.norm(rows, axis=1, keepdims=True), abs=1e-6)


class TestWord2vec(recoskq.testing.SimilarityKit):
    terms = ("pharmacy", "museum", "drugstore", "amenity=ice_cream", "art museum", "not in the vectors")

    @pytest.fixture(autouse=True)
    def _part(self, spec, monkeypatch):
        monkeypatch.setattr(type(self), "part", spec(), raising=False)


FORMS = {
    "glove.bin": GLOVE,
    "word2vec-text.bin": HEADER + GLOVE,
    "gensim-binary.txt": binary(),
    "original-binary.vec": binary(b"\n"),
    "fasttext.vec": HEADER + GLOVE.replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf" + (HEADER + GLOVE).replace(b"\n", b"\r\n"),
    "tabs-and-blank-lines": b"\n" + GLOVE.replace(b" ", b"\t").replace(b"\n", b"\n\n"),
    "odd-words": GLOVE + ". . . 1 1 1 1\n\xa0 1 1 1 1\n1\xa02 1 1 1 1\nart 9 9 9 9".encode(),
    "number-first": b"2024 1 1 1 1\n" + GLOVE,
    "repeated-binary": binary().replace(HEADER, b"%d 4\n" % (2 * len(VECTORS))) + binary()[len(HEADER) :],
    "binary.gz": gzip.compress(binary()),
    "text.bz2": bz2.compress(GLOVE),
}


@pytest.mark.parametrize("name", FORMS)
def test_formats_are_told_apart_by_content(name, spec):
    words = list(VECTORS)[1:]
    assert encode(spec(FORMS[name], name), *words) == unit(*map(VECTORS.get, words))


@pytest.mark.parametrize("is_binary", [False, True])
def test_scores_equal_gensims_on_a_file_that_it_saved(is_binary, tmp_path):
    keyed, words = gensim.models.KeyedVectors(50), [f"w{number}" for number in range(300)]
    keyed.add_vectors(words, np.random.default_rng(0).normal(size=(300, 50)))
    keyed.save_word2vec_format(str(tmp_path / "saved"), binary=is_binary)
    vectors = encode(f"word2vec:file={tmp_path / 'saved'}", *words)
    assert vectors @ vectors[0] == pytest.approx([keyed.similarity("w0", word) for word in words], abs=1e-6)


def test_a_fasttext_model_gives_the_vectors_of_its_words(tmp_path):
    model = gensim.models.FastText([["art", "museum"]], vector_size=4, min_count=1, bucket=10, epochs=1, workers=1)
    gensim.models.fasttext.save_facebook_model(model, str(tmp_path / "model"))
    assert encode(f"word2vec:file={tmp_path / 'model'}", "art") == unit(model.wv["art"])


@pytest.mark.parametrize(
    ("keyword", "term", "score"),
    [
        ("drugstore", "amenity=pharmacy", 4 / 5),
        ("DRUGSTORE", "amenity=pharmacy", 4 / 5),
        ("gelato", "shop=ice_cream", 12 / 13),
        ("art museum", "tourism=museum", math.sqrt(0.5)),
        ("museum of art", "tourism=museum", math.sqrt(0.5)),
    ],
)
def test_words_and_phrases_score_their_cosine(keyword, term, score, spec):
    (match,) = search(keyword, spec()).matches
    assert (match.term, match.how, match.similarity) == (term, "word2vec", pytest.approx(score))


def test_spellings(spec):
    similarity = spec(GLOVE + "año 1 2 0 0\nano 2 1 0 0\n/c/en/zoo 1 0 1 0\nпарк_NOUN 0 1 1 0\n".encode())
    assert encode(similarity, "Bar", "cafe", "ice-cream") == unit(VECTORS["bar"], VECTORS["Café"], VECTORS["ice_cream"])
    assert encode(similarity, "año", "ano") == unit([1, 2, 0, 0], [2, 1, 0, 0])
    assert encode(similarity, "zoo", "парк") == unit([1, 0, 1, 0], [0, 1, 1, 0])


@pytest.mark.parametrize(
    ("keyword", "reason"),
    [
        ("volcano", "absent"),
        ("art ice", "absent"),
        *((word, "unknown") for word in ("qwrt", "qw rt", "?", "zero", "nan")),
    ],
)
def test_what_has_no_vector_is_unmatched(keyword, reason, spec):
    answer = search(keyword, spec(GLOVE + b"zero 0 0 0 0\nnan 1 nan 0 0\n"), min_similarity=0)
    assert [entry.reason for entry in answer.unmatched] == [reason]


def test_a_term_with_no_vector_still_matches_its_own_label(spec):
    assert search("xqzv", spec()).matches[0].term == "shop=xqzv"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "does not hold word vectors"),
        (b"id,lat,lon\n1,60,25\n", "begins 'id,lat,lon'"),
        (b"0 4\n", "no word with a usable vector"),
        (GLOVE + b"zoo 1\n", "Line 14 .* 4 numbers .*it has 1"),
        (GLOVE + b"zoo 1 2 3 4 5\n", "Line 14 .*it has more"),
        (HEADER + GLOVE.replace(b"-1", b"-1,5", 1), "Line 2 .*'-1,5'"),
        (b"2 2\nzoo 0,125 0,125\nart 0,125 0,125\n", "Line 2 "),
        (b"99 4\n" + GLOVE, "13 words, but its header says 99"),
        (b"2 4\n" + GLOVE, "13 words, but its header says 2"),
        (binary()[:-5], "file is whole"),
        (GLOVE.decode().encode("utf-16"), "save it in UTF-8"),
        (gzip.compress(GLOVE), "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_it(content, message, spec):
    with pytest.raises(recoskq.DataError, match=message) as raised:
        search("art", spec(content, "bad-file"))
    assert "bad-file" in str(raised.value)


@pytest.mark.parametrize(
    ("similarity", "message"),
    [
        ("word2vec", "either a file or a model"),
        ("word2vec:file=a,model=b", "either a file or a model"),
        ("word2vec:model=../vectors.bin", "write word2vec:file=../vectors.bin"),
        ("word2vec:file=missing.bin", "'missing.bin'.*Check the path"),
        ("word2vec:file=.", "'.'.*Check the path"),
    ],
)
def test_a_bad_spec_gets_the_fix(similarity, message):
    with pytest.raises(recoskq.RecoskqError, match=message):
        search("art", similarity)


def test_a_pickle_runs_only_on_request(spec, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    similarity = spec(gzip.compress(pickle.dumps(Trap())), "vectors.txt.gz")
    with pytest.raises(recoskq.DataError, match="allow_pickle=true"):
        search("art", similarity)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(recoskq.DataError, match="Cannot read word vectors"):
        search("art", f"{similarity},allow_pickle=true")
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("whole", [False, True])
def test_gensims_own_files_load_on_request(whole, tmp_path):
    model = gensim.models.Word2Vec([["art", "museum"]], vector_size=4, min_count=1, workers=1)
    (model if whole else model.wv).save(str(tmp_path / "saved"), sep_limit=0)
    assert encode(f"word2vec:file={tmp_path / 'saved'},allow_pickle=true", "art") == unit(model.wv["art"])
    with pytest.raises(recoskq.DataError, match="allow_pickle"):
        encode(f"word2vec:file={tmp_path / 'saved'}", "art")


def test_a_file_is_converted_again_only_when_it_changes_or_its_table_is_damaged(spec, cache, monkeypatch):
    reads, read = [], word_table.read_vectors
    monkeypatch.setattr(word_table, "read_vectors", lambda *arguments: reads.append(1) or read(*arguments))
    similarity = spec()
    assert search("gelato", similarity) == search("gelato", similarity)
    assert len(reads) == 1
    (table,) = cache.iterdir()
    for damaged in (table.read_bytes()[:-1], b"damaged", b""):
        table.unlink()
        table.write_bytes(damaged)
        for _ in range(2):
            assert encode(similarity, "art") == unit(VECTORS["art"])
    assert len(reads) == 4
    whole = table.read_bytes()
    for filling in (b"\0", b"U"):
        table.unlink()
        table.write_bytes(whole[:200].ljust(len(whole), filling))
        assert encode(similarity, "art", "museum", "gelato") == unit(*map(VECTORS.get, ("art", "museum", "gelato")))
    assert encode(spec(b"art 1 2\n"), "art") == unit([1, 2])
    assert len(list(cache.iterdir())) == 1


@pytest.mark.parametrize("start", [GLOVE, binary()[:-20]], ids=["text", "binary"])
def test_a_file_that_unpacks_to_a_gigabyte_is_refused(start, spec):
    with pytest.raises(recoskq.DataError, match="limit of 200 times"):
        search("art", spec(gzip.compress(start) + gzip.compress(b"a" * 10**6) * 1000, "vectors.gz"))


def test_a_packed_file_that_is_cut_short_is_refused(spec):
    with pytest.raises(recoskq.DataError, match="file is whole"):
        search("art", spec(gzip.compress(GLOVE)[:-12], "vectors.gz"))


@pytest.mark.parametrize("folder", [None, Path("no such folder")])
def test_it_works_with_no_cache(folder, spec, monkeypatch):
    monkeypatch.setattr(word_table, "cache_folder", lambda name: folder)
    assert search("drugstore", spec()).matches[0].term == "amenity=pharmacy"


def test_a_warm_run_does_not_import_gensim(tmp_path):
    (tmp_path / "tiny-4").mkdir()
    (tmp_path / "tiny-4" / "tiny-4.gz").write_bytes(gzip.compress(binary()))
    program = (
        "import sys, recoskq; encoder = recoskq.Registry().create('similarity', 'word2vec:model=tiny-4').encoder;"
        "print(encoder.knows('art'), 'gensim' in sys.modules)"
    )
    runs = [python("-c", program, GENSIM_DATA_DIR=str(tmp_path), RECOSKQ_CACHE=str(tmp_path)) for _ in range(2)]
    assert [run.stdout.split() for run in runs] == [["True", "True"], ["True", "False"]]


class Releases(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """Points gensim's real downloader at a mock that has the model `tiny-4` and the corpus `text8`."""
    from gensim import downloader

    site, packed = tmp_path / "site", gzip.compress(binary())
    (site / "tiny-4").mkdir(parents=True)
    (site / "tiny-4" / "tiny-4.gz").write_bytes(packed)
    (site / "tiny-4" / "__init__.py").write_text("raise SystemExit('The downloaded script ran.')")
    entry = {"file_name": "tiny-4.gz", "parts": 1, "checksum": hashlib.md5(packed).hexdigest()}
    (site / "list.json").write_text(json.dumps({"models": {"tiny-4": entry}, "corpora": {"text8": entry}}))
    with serving(partial(Releases, directory=site), asked=[], site=site) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GENSIM_DATA_DIR", str(tmp_path / "gensim-data"))
        monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path / "gensim-data"))
        monkeypatch.setattr(downloader, "DOWNLOAD_BASE_URL", server.url)
        monkeypatch.setattr(downloader, "DATA_LIST_URL", f"{server.url}/list.json")
        monkeypatch.setattr(downloader, "_load_info", partial(downloader._load_info, f"{server.url}/list.json"))
        yield server


def test_a_search_downloads_a_model_without_running_its_script_or_printing(releases, capsys):
    assert search("drugstore", "word2vec:model=tiny-4").matches[0].term == "amenity=pharmacy"
    assert "/tiny-4/tiny-4.gz" in releases.asked
    assert capsys.readouterr().out == ""


def test_the_download_command_leaves_a_model_ready_for_offline_use(releases, cache, cli):
    status, output, _ = cli("models", "download", "tiny-4")
    assert (status, len(list(cache.iterdir()))) == (0, 1)
    releases.asked.clear()
    assert search("drugstore", output.split()[-1]).matches[0].term == "amenity=pharmacy"
    assert releases.asked == []


@pytest.mark.parametrize("name", ["tiny-5", "text8"])
def test_a_name_that_is_no_model_gets_the_choices(name, releases):
    with pytest.raises(recoskq.SpecError, match=f"no model '{name}'. Choose from: tiny-4;"):
        search("art", f"word2vec:model={name}")


def test_a_failed_download_names_the_way_out(releases):
    (releases.site / "tiny-4" / "tiny-4.gz").write_bytes(b"half")
    with pytest.raises(recoskq.PartError, match=r"Checksum.*recoskq models download tiny-4"):
        search("art", "word2vec:model=tiny-4")
    shutil.rmtree(releases.site)
    with pytest.raises(recoskq.PartError, match=r"404.*recoskq models download tiny-4"):
        search("art", "word2vec:model=tiny-4")
