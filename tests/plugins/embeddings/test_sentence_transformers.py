"""The `sentence-transformers` similarity, with a real model. Most of these tests need the extra."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
from test_models import Hub, hub_settings, serving

import recoskq
import recoskq.testing
from conftest import planar_engine, python
from recoskq_embeddings.onnx_encoder import OnnxEncoder
from recoskq_embeddings.transformer_encoder import TransformerEncoder
from recoskq_models import DEFAULT_MODEL, DEFAULT_TRANSFORMER

PLACES = [(0, 0, "amenity=pharmacy"), (0, 1, "tourism=museum"), (0, 2, "shop=bicycle")]
TEXTS = ["art", "somewhere to buy a bicycle", "Café"]


@pytest.fixture(scope="module")
def extra():
    if not find_spec("sentence_transformers"):
        pytest.skip('It needs an extra: pip install ".[sentence-transformers]"')


@pytest.fixture(scope="module")
def similarity(extra):
    similarity = recoskq.Registry().create("similarity", "sentence-transformers")
    try:
        similarity.encoder.encode(["art"])
    except recoskq.PartError as error:
        if "downloading it failed" not in str(error):
            raise
        pytest.skip(str(error))
    return similarity


@pytest.fixture
def folder(similarity, tmp_path):
    return shutil.copytree(similarity.encoder._folder, tmp_path / "model")


def search(keyword, similarity="sentence-transformers"):
    return planar_engine(*PLACES, similarity=similarity).search([keyword], x=0, y=0)


@pytest.mark.usefixtures("similarity")
@pytest.mark.slow
class TestSentenceTransformers(recoskq.testing.SimilarityKit):
    part = "sentence-transformers"


@pytest.mark.usefixtures("similarity")
def test_other_words_match_by_meaning(capfd):
    (match,) = search("drugstore").matches
    assert "Loading" not in capfd.readouterr().err
    assert (match.term, match.how) == ("amenity=pharmacy", "sentence-transformers")
    assert 0.5 < match.similarity < 1


@pytest.mark.parametrize(("keyword", "reason"), [("volcano", "absent"), ("xqzvk", "unknown"), ("🦑", "unknown")])
def test_unrelated_words_are_unmatched(keyword, reason, similarity):
    assert [entry.reason for entry in search(keyword, similarity).unmatched] == [reason]


@pytest.mark.usefixtures("model")
def test_vectors_equal_those_of_the_onnx_export(similarity):
    assert similarity.encoder.encode(TEXTS) == pytest.approx(OnnxEncoder(DEFAULT_MODEL).encode(TEXTS), abs=1e-5)


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize("modes", [["cls"], ["weightedmean"], ["max", "mean_sqrt_len_tokens", "lasttoken"]])
def test_onnx_follows_a_folders_settings_as_the_library_does(modes, include_prompt, folder, model):
    shutil.copy(model.network, folder)
    pooling = {"word_embedding_dimension": 384, "include_prompt": include_prompt}
    flags = {"cls": "cls_token", "weightedmean": "weightedmean_tokens", "max": "max_tokens"}
    pooling |= {f"pooling_mode_{flags.get(mode, mode)}": True for mode in modes} | {"pooling_mode_mean_tokens": False}
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    prompts = {"query": "find a place: ", "document": "kind: "}
    (folder / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    onnx, transformer = OnnxEncoder(str(folder)), TransformerEncoder(str(folder))
    library = transformer._transformer
    for encoder in (onnx, transformer):
        assert encoder.encode(TEXTS) == pytest.approx(library.encode_query(TEXTS), abs=1e-4)
        assert encoder.encode_labels(TEXTS) == pytest.approx(library.encode_document(TEXTS), abs=1e-4)


@pytest.mark.usefixtures("extra")
@pytest.mark.slow
def test_a_model_whose_cosines_all_run_high_refuses_what_is_unrelated():
    similarity = recoskq.Registry().create("similarity", "sentence-transformers:model=intfloat/e5-small-v2")
    try:
        assert similarity.encoder.prompts == ("query: ", "passage: ")
    except recoskq.PartError as error:
        pytest.skip(str(error))
    engine = planar_engine(*PLACES, (0, 3, "amenity=restaurant"), similarity=similarity)
    answer = engine.search(["drugstore", "restaurant", "xqzvk", "submarine"], x=0, y=0)
    assert [match.term for match in answer.matches] == ["amenity=pharmacy", "amenity=restaurant"]
    assert [(each.keyword, each.reason) for each in answer.unmatched] == [("xqzvk", "unknown"), ("submarine", "absent")]


def test_threads_share_one_model(similarity):
    engine, keywords = planar_engine(*PLACES, similarity=similarity), [f"bikes {number}" for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda keyword: engine.search([keyword], x=0, y=0), keywords))
    assert [answer.cost for answer in answers] == pytest.approx([search(word, similarity).cost for word in keywords])


def test_a_model_in_a_folder_is_embedded_again_when_it_changes(folder, similarity):
    spec, expected = f"sentence-transformers:model={folder}", search("bikes", similarity).cost
    assert search("bikes", spec).cost == pytest.approx(expected)
    (folder / "model.safetensors").write_bytes(b"half a download")
    # A label needs no model while the terms' vectors are cached.
    with pytest.raises(recoskq.PartError, match=r"cannot load.*Give a folder"):
        search("museum", spec)


def test_a_plain_transformer_gives_vectors_of_length_one(folder, similarity):
    (folder / "modules.json").unlink()
    assert TransformerEncoder(str(folder)).encode(TEXTS) == pytest.approx(similarity.encoder.encode(TEXTS), abs=1e-5)


def test_a_folder_with_no_vocabulary_is_refused(folder):
    for name in ("tokenizer.json", "vocab.txt"):
        (folder / name).unlink(missing_ok=True)
    with pytest.raises(recoskq.PartError, match="no vocabulary"):
        search("bikes", f"sentence-transformers:model={folder}")


@pytest.mark.slow
def test_a_downloaded_model_needs_no_network_and_a_label_no_pytorch(similarity, cli):
    assert cli("models", "download", DEFAULT_TRANSFORMER)[0] == 0
    search("museum", similarity)
    program = (
        f"import sys, recoskq; terms = {[place[2:] for place in PLACES]};"
        "places = recoskq.Places([(0, 0)] * 3, terms, planar=True);"
        "engine = recoskq.Engine(places, similarity='sentence-transformers:model=all-MiniLM-L6-v2')\n"
        "for word in ('museum', 'bikes'):"
        " print(engine.search([word], x=0, y=0).matches[0].term, 'torch' in sys.modules)"
    )
    with serving(Hub, mood="well", asked=[]) as hub:
        result = python("-c", program, HF_ENDPOINT=hub.url)
    assert (result.stdout.splitlines(), hub.asked) == (["tourism=museum False", "shop=bicycle True"], [])


@pytest.mark.usefixtures("extra")
@pytest.mark.parametrize("mood", ["overloaded", "well"])
@pytest.mark.slow
def test_a_model_that_the_hub_does_not_give_gets_one_message(mood, tmp_path):
    command = "-m recoskq search cafe --data helsinki --at Ateneum --similarity sentence-transformers:model=no/model"
    with serving(Hub, mood=mood, asked=[]) as hub:
        result = python(*command.split(), **hub_settings(hub.url, tmp_path))
    assert (result.returncode, result.stdout) == (2, "")
    assert "'no/model' is not on this machine" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_path_with_no_model_is_not_taken_for_a_name(tmp_path):
    for path in ("./missing", str(tmp_path)):
        with pytest.raises(recoskq.SpecError, match=r"There is no model.*modules\.json"):
            TransformerEncoder(path)


def test_a_model_has_its_own_threshold_with_or_without_its_owner():
    name = "paraphrase-multilingual-MiniLM-L12-v2"
    floors = [TransformerEncoder(model).floor for model in (name, f"sentence-transformers/{name}")]
    assert floors == [0.58, 0.58]


def test_a_missing_extra_prints_the_command_that_installs_it(cli, monkeypatch):
    monkeypatch.setattr(
        "recoskq.parts.registry.find_spec", lambda name: None if name == "sentence_transformers" else name
    )
    status, _, errors = cli("models", "download", DEFAULT_TRANSFORMER)
    assert status == 2
    assert 'pip install ".[sentence-transformers]"' in errors
