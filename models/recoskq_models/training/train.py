"""Trains the bundled model, and writes it.

python -m recoskq_models.training.train models/data models/recoskq_models/visitor
"""

import argparse
import copy
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModel

from recoskq_models.training.batches import Batch, phrase_batches, quality_batches, sentence_batches
from recoskq_models.training.calibration import calibration, likeliest
from recoskq_models.training.corpus import Corpus
from recoskq_models.training.export import export
from recoskq_models.training.kinds import Kinds
from recoskq_models.training.losses import loss_of
from recoskq_models.training.markup import Phrase
from recoskq_models.training.network import Network
from recoskq_models.training.precision import fastest_precision
from recoskq_models.training.vocabulary import smaller_tokenizer
from recoskq_taxonomies import load_wordnet

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_TOKENS, _PHRASES_A_PASS = 43_000, 50_000
_RATE, _HEAD_RATE, _LETTER_RATE, _WARM_UP = 2e-4, 1e-3, 4e-3, 0.04

# Each pass shows every quality this often. This share of the other batches is held near the base model.
_QUALITY_ROUNDS, _HELD = 2, 0.15


def _texts(corpus: Corpus) -> Iterator[tuple[str, float]]:
    """What the vocabulary must spell well. English nouns are among it, so that rare goods keep their own tokens."""
    yield from ((phrase.text, phrase.weight) for phrase in corpus.phrases)
    yield from ((sentence.text, 2.0) for sentence in corpus.sentences)
    yield from ((text, 1.0) for quality in corpus.qualities for column in quality for text in column)
    wordnet = load_wordnet()
    for root in ("artifact", "food", "substance", "activity", "illness"):
        senses = wordnet.taxonomy.descendants(wordnet.senses(root)[0]).tolist()
        yield from ((word, 0.3) for sense in senses for word in wordnet.words(sense))


def _start_from_centres(network: Network, batches: Iterator[Batch]) -> None:
    """Begin each kind's vector at the mean of its phrases, so that the first steps do not undo what the base knows."""
    with torch.no_grad(), fastest_precision():
        sums = sum(batch.targets.T @ network(*batch[:3]).vectors for batch in batches)
        network.kinds.copy_(functional.normalize(0.01 * network.kinds + sums, dim=1))


def _fit(
    network: Network, corpus: Corpus, tokenizer: Tokenizer, kinds: Sequence[str], passes: int, rng: random.Random
) -> None:
    base = copy.deepcopy(network)
    body = [*network.encoder.parameters(), network.for_kinds.weight, network.for_meaning.weight]
    heads = [network.kinds, *network.marks.parameters(), *network.from_letters.parameters()]
    groups = [{"params": body, "lr": _RATE}, {"params": heads, "lr": _HEAD_RATE}]
    optimisers = (
        torch.optim.AdamW(groups, fused=True),
        torch.optim.SparseAdam(network.letters.parameters(), _LETTER_RATE),
    )
    rates = [(group, group["lr"]) for optimiser in optimisers for group in optimiser.param_groups]
    start = time.monotonic()
    network.train()
    for number in range(passes):
        batches = [
            *phrase_batches(corpus.draw_phrases(_PHRASES_A_PASS), tokenizer, kinds, rng),
            *sentence_batches(corpus.draw_sentences(), tokenizer, rng),
            *(each for _ in range(_QUALITY_ROUNDS) for each in quality_batches(corpus.qualities, tokenizer, rng)),
        ]
        rng.shuffle(batches)
        losses = defaultdict(list)
        for step, batch in enumerate(batches):
            done = (number + (step + 1) / len(batches)) / passes
            for group, rate in rates:
                group["lr"] = rate * min(done / _WARM_UP, (1.02 - done) / (1 - _WARM_UP))
            loss = loss_of(network, batch, base if batch.task == "qualities" or rng.random() < _HELD else None)
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_([*body, *heads], 2.0)
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            losses[batch.task].append(loss.item())
        means = ", ".join(f"{sum(own) / len(own):.3f} on {task}" for task, own in sorted(losses.items()))
        print(f"Pass {number + 1}: loss {means}; {(time.monotonic() - start) / 60:.1f} min", flush=True)
    network.eval()


def _calibration(network: Network, held_out: Sequence[Batch]) -> list[float]:
    with torch.no_grad():
        scores = torch.cat([network.scores(network(*batch[:3]).vectors) for batch in held_out])
    serves = torch.cat([batch.targets for batch in held_out]) > 0
    return calibration(*likeliest(scores.numpy(), serves.numpy()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--passes", type=int, default=8, help="how often each sentence is shown; default: %(default)s")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    rng, kinds = random.Random(given.seed), Kinds()
    corpus = Corpus(given.data, kinds, rng)
    tokenizer, tokens = smaller_tokenizer(Tokenizer.from_pretrained(BASE), _texts(corpus), _TOKENS)
    encoder = AutoModel.from_pretrained(
        BASE, add_pooling_layer=False, attention_probs_dropout_prob=0.0, attn_implementation="eager"
    )
    network = Network(encoder, tokens, len(kinds.names) + 1).eval()
    named: list[Phrase] = [*kinds.labels(), *(each for each in corpus.phrases if not each.kinds)]
    _start_from_centres(network, phrase_batches(named, tokenizer, kinds.names, rng))
    _fit(network, corpus, tokenizer, kinds.names, given.passes, rng)
    weights = _calibration(network, list(phrase_batches(corpus.held_out, tokenizer, kinds.names, rng)))
    export(network, tokenizer, kinds.names, weights, given.output)


if __name__ == "__main__":
    main()
