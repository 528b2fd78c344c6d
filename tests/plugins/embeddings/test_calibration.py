"""A model's own settings, its floor, and the refusal of nonsense."""

import json
import random
from string import ascii_lowercase

import numpy as np
import pytest

import recoskq
from conftest import planar_engine
from recoskq_embeddings.calibration import calibrated_floor
from recoskq_embeddings.model_settings import GivenPrompts, prompts_of
from recoskq_embeddings.onnx_encoder import OnnxEncoder
from recoskq_embeddings.probes import KINDS, UNRELATED
from recoskq_models import CATALOGUE, DEFAULT_MODEL

PLACES = [(0, 0, "apothecary"), (0, 1, "tourism=museum"), (0, 2, "shop=bicycle"), (0, 3, "amenity=restaurant")]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


@pytest.fixture
def folder(model, tmp_path):
    (tmp_path / "tokenizer.json").symlink_to(model.tokenizer)
    (tmp_path / "model.onnx").symlink_to(model.network)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "files", "prompts"),
    [
        ("mine", {}, ("", "")),
        (
            "mine",
            {"config_sentence_transformers.json": {"prompts": {"query": "q: ", "passage": "p: "}}},
            ("q: ", "p: "),
        ),
        (
            "mine",
            {"config_sentence_transformers.json": {"prompts": {"sts": "s: "}, "default_prompt_name": "sts"}},
            ("s: ", "s: "),
        ),
        ("multilingual-e5-large", {}, ("query: ", "passage: ")),
        ("multilingual-e5-large-instruct", {}, ("", "")),
        ("models--intfloat--e5-base-v2/snapshots/abc", {}, ("query: ", "passage: ")),
        ("mine", {"config.json": {"_name_or_path": "intfloat/e5-small-v2"}}, ("query: ", "passage: ")),
        ("mine", {"README.md": 'Start each text with "query: " or "passage: ".'}, ("query: ", "passage: ")),
    ],
)
def test_prompts_come_from_the_models_folder_unless_given(name, files, prompts, tmp_path):
    folder = write(tmp_path / name, files)
    assert prompts_of(folder, GivenPrompts()) == prompts
    assert prompts_of(folder, GivenPrompts("find:", "none")) == ("find: ", "")


@pytest.mark.parametrize("settings", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_a_folder_that_declares_cls_pooling_gets_the_first_tokens_vector(settings, folder):
    mean, encoder = (
        OnnxEncoder(str(folder)).fingerprint,
        OnnxEncoder(str(write(folder, {"1_Pooling/config.json": settings}))),
    )
    tokenizer, session = encoder._loaded
    ids = np.array([tokenizer.encode("ice cream").ids])
    first = session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0, 0]
    assert encoder.encode(["ice cream"])[0] == pytest.approx(first / np.linalg.norm(first), abs=1e-5)
    assert encoder.fingerprint != mean


@pytest.mark.parametrize(
    ("modules", "message"),
    [([{"type": "models.Dense"}], "'Dense'.*sentence-transformers:model="), ("[{", r"modules\.json cannot be read")],
)
def test_settings_that_cannot_be_followed_are_refused(modules, message, folder):
    with pytest.raises(recoskq.PartError, match=message):
        OnnxEncoder(str(write(folder, {"modules.json": modules}))).encode(["art"])


@pytest.mark.usefixtures("model")
def test_the_catalogues_floor_is_the_calibrated_one():
    assert calibrated_floor(OnnxEncoder(DEFAULT_MODEL)) == pytest.approx(CATALOGUE[DEFAULT_MODEL].threshold, abs=0.011)


@pytest.mark.parametrize("similarity", ["embedding", "hybrid"])
@pytest.mark.slow
def test_a_model_outside_the_catalogue_gets_its_own_floor(similarity, folder):
    # Pooled in this way, the model gives any two words a cosine of about 0.7.
    write(folder, {"1_Pooling/config.json": {"pooling_mode": "cls"}})
    engine = planar_engine(*PLACES, similarity=f"{similarity}:model={folder}")
    answer = engine.search(["museums", "xqzvk", "hrrgw", "algorithm"], x=0, y=0)
    assert [match.term for match in answer.matches] == ["tourism=museum"]
    assert OnnxEncoder(str(folder)).floor > 0.7


@pytest.mark.usefixtures("model")
def test_nonsense_above_the_floor_is_refused_unless_a_threshold_is_given():
    engine, rng = recoskq.Engine("helsinki", similarity="embedding"), random.Random(3)
    mashed = ["".join(rng.choices(ascii_lowercase, k=6)) for _ in range(100)]
    above = [word for word in mashed if engine.search([word], at="Ateneum", min_similarity=0.49).matches]
    assert above
    assert {each.reason for each in engine.search(above, at="Ateneum").unmatched} == {"unknown"}
    assert not engine.search(above, at="Ateneum").matches


@pytest.mark.usefixtures("model")
def test_ordinary_words_are_recognised_and_fillers_match_nothing():
    engine = planar_engine((0, 0, "office=it"), (0, 1, "shop=these"), similarity="embedding")
    answer = engine.search(["toothache", "sightseeing", "xqzvk", "this", "it"], x=0, y=0)
    assert [match.keyword for match in answer.matches] == ["it"]
    assert [each.reason for each in answer.unmatched] == ["absent", "absent", "unknown", "unknown"]


def test_word_vectors_that_share_a_direction_are_calibrated_too(tmp_path):
    words = [word for word in (*KINDS, *UNRELATED, "spaceship") if " " not in word]
    vectors = dict(zip(words, 2.0 + np.random.default_rng(0).normal(size=(len(words), 100)), strict=True))
    vectors["eatery"] = vectors["restaurant"] + 0.1
    write(tmp_path, {"vectors.txt": "\n".join(" ".join([word, *map(str, own)]) for word, own in vectors.items())})
    engine = planar_engine(*PLACES, similarity=f"word2vec:file={tmp_path / 'vectors.txt'}")
    answer = engine.search(["eatery", "spaceship"], x=0, y=0)
    assert [(match.keyword, match.term) for match in answer.matches] == [("eatery", "amenity=restaurant")]
