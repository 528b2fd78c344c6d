"""The `embedding` similarity, with the real model."""

import json
import sqlite3
from contextlib import closing

import pytest

import recoskq
from conftest import planar_engine, python
from recoskq_embeddings.onnx_encoder import OnnxEncoder

pytestmark = pytest.mark.usefixtures("model")

PLACES = [(0, 0, "amenity=pharmacy"), (0, 1, "tourism=museum"), (0, 2, "shop=bicycle")]


def search(keyword, similarity="embedding"):
    return planar_engine(*PLACES, similarity=similarity).search([keyword], x=0, y=0)


def test_it_answers_on_helsinki():
    command = "-m recoskq search sushi museum playground --data helsinki --at 60.1699,24.9384"
    result = python(*command.split(), "--format=json", "--similarity=embedding")
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["status"]) == (0, "optimal")
    assert [match["term"] for match in answer["matches"]] == [
        "cuisine=sushi",
        "tourism=museum",
        "leisure=playground",
    ]
    assert answer["parts"]["reach"] < 500


@pytest.mark.parametrize(("keyword", "term"), [("drugstore", "amenity=pharmacy"), ("bikes", "shop=bicycle")])
def test_other_words_match_by_meaning(keyword, term):
    (match,) = search(keyword).matches
    assert (match.term, match.how) == (term, "embedding")
    assert 0.5 < match.similarity < 1


@pytest.mark.parametrize(("keyword", "reason"), [("volcano", "absent"), ("xqzvk", "unknown")])
def test_unrelated_words_are_unmatched(keyword, reason):
    assert [entry.reason for entry in search(keyword).unmatched] == [reason]


def test_vectors_equal_the_plain_onnx_models(model):
    import onnxruntime
    from tokenizers import Tokenizer

    texts, tokenizer = ["art", "somewhere to buy a bicycle"], Tokenizer.from_file(str(model.tokenizer))
    session = onnxruntime.InferenceSession(str(model.network))
    for text, vector in zip(texts, OnnxEncoder("all-MiniLM-L6-v2").encode(texts), strict=True):
        tokens = tokenizer.encode(text)
        feed = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
        }
        total = session.run(None, feed)[0][0, : sum(tokens.attention_mask)].sum(axis=0)
        assert vector == pytest.approx(total / (total @ total) ** 0.5, abs=1e-5)


def test_terms_are_embedded_once_and_damaged_caches_are_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOSKQ_CACHE", str(tmp_path))
    texts, encode = [], OnnxEncoder._encode
    monkeypatch.setattr(
        OnnxEncoder, "_encode", lambda self, batch, prompt: texts.extend(batch) or encode(self, batch, prompt)
    )
    expected = search("bikes")
    assert search("bikes") == expected
    assert sorted(texts) == ["bicycle", "bikes", "bikes", "museum", "pharmacy"]
    (store,) = tmp_path.glob("vectors/*")
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE terms SET vector = zeroblob(length(vector))")
    assert search("bikes") == expected
    (weights,) = tmp_path.glob("networks/*/weights")
    content = weights.read_bytes()
    weights.unlink()
    weights.write_bytes(content[: -len(content) // 4].ljust(len(content), b"\0"))
    assert search("bikes").cost == pytest.approx(expected.cost)
    for file in (*tmp_path.glob("vectors/*"), *tmp_path.glob("networks/*/model.onnx")):
        file.write_bytes(b"damaged" * 1000)
    assert search("bikes").cost == pytest.approx(expected.cost)


def test_it_works_with_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RECOSKQ_CACHE", str(tmp_path / "file" / "cache"))
    assert search("bikes").matches[0].term == "shop=bicycle"


def test_a_model_in_a_folder(model, tmp_path):
    assert search("bikes", f"embedding:model={model.tokenizer.parent}") == search("bikes")
    (tmp_path / "tokenizer.json").write_bytes(model.tokenizer.read_bytes())
    (tmp_path / "model.onnx").write_bytes(b"half a download")
    with pytest.raises(recoskq.PartError, match=r"cannot load.*Replace"):
        search("bikes", f"embedding:model={tmp_path}")


def test_offline_with_no_model_names_the_way_out(tmp_path):
    command = "-m recoskq search cafe --data helsinki --at Ateneum --similarity embedding".split()
    result = python(*command, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--similarity exact" in result.stderr
    assert "Traceback" not in result.stderr
