"""Turns phrases, sentences and qualities into tensors, in batches of like length."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from recoskq_models.training.markup import NAME, Phrase, Piece, Quality, Sentence
from recoskq_models.visitor_text import HEADS, MEALS, MINUTES, NUMBERS, POINTERS, ROLES, WORD, letter_runs, lowered

# The target of a token for which a head is not asked.
IGNORED = -100

# A batch has about this many tokens.
_TOKENS = 1_400

# A batch of qualities has this many, and their texts are cut to that many tokens.
_QUALITIES, _LONGEST = 20, 24

# Each further kind of a label gets this share of the one before it.
_NEXT_KIND = 0.65


class Batch(NamedTuple):
    """For phrases, the targets are a share for each kind. For sentences, they are a choice for each token and head.

    Qualities need none: the texts are a wish for each, and then a sentence that shows each, one that denies each, and
    one that only looks like each.
    """

    tokens: Tensor
    mask: Tensor
    letters: Tensor
    targets: Tensor
    task: Literal["phrases", "sentences", "qualities"]


def phrase_batches(
    phrases: Sequence[Phrase], tokenizer: Tokenizer, kinds: Sequence[str], rng: random.Random
) -> Iterator[Batch]:
    numbers = {kind: number for number, kind in enumerate(kinds)}
    encodings = tokenizer.encode_batch([lowered(phrase.text) for phrase in phrases])
    for rows in _of_like_length([len(each.ids) for each in encodings], rng):
        targets = torch.zeros(len(rows), len(kinds) + 1)
        for at, row in enumerate(rows):
            for rank, number in enumerate([numbers[kind] for kind in phrases[row].kinds] or [len(kinds)]):
                targets[at, number] = _NEXT_KIND**rank
        tokens, letters = [encodings[row].ids for row in rows], [letter_runs(phrases[row].text) for row in rows]
        yield Batch(*_with_mask(tokens), _padded(letters, 0), targets / targets.sum(dim=1, keepdim=True), "phrases")


def sentence_batches(sentences: Sequence[Sentence], tokenizer: Tokenizer, rng: random.Random) -> Iterator[Batch]:
    encodings = tokenizer.encode_batch([lowered(sentence.text) for sentence in sentences])
    for rows in _of_like_length([len(each.ids) for each in encodings], rng):
        tokens, mask = _with_mask([encodings[row].ids for row in rows])
        targets = torch.full((*tokens.shape, len(HEADS)), IGNORED)
        for at, row in enumerate(rows):
            by_character = _targets_by_character(sentences[row])
            own = [by_character.get(stop - 1, [IGNORED] * len(HEADS)) for _, stop in encodings[row].offsets]
            targets[at, : len(own)] = torch.tensor(own)
        yield Batch(tokens, mask, _no_letters(tokens), targets, "sentences")


def quality_batches(qualities: Sequence[Quality], tokenizer: Tokenizer, rng: random.Random) -> Iterator[Batch]:
    shuffled = rng.sample(qualities, len(qualities))
    for first in range(0, len(shuffled) - _QUALITIES + 1, _QUALITIES):
        columns = zip(*shuffled[first : first + _QUALITIES], strict=True)
        texts = [lowered(rng.choice(choices)) for column in columns for choices in column]
        tokens, mask = _with_mask([each.ids[:_LONGEST] for each in tokenizer.encode_batch(texts)])
        yield Batch(tokens, mask, _no_letters(tokens), torch.zeros(0), "qualities")


def _no_letters(tokens: Tensor) -> Tensor:
    return torch.zeros(len(tokens), 1, dtype=torch.long)


def _targets_by_character(sentence: Sentence) -> dict[int, list[int]]:
    """A word has the role of the piece that marks any of it."""
    piece_at = [number for number, piece in enumerate(sentence.pieces) for _ in piece.text]
    targets, previous = dict[int, list[int]](), -1
    for word in WORD.finditer(sentence.text):
        number = max(piece_at[word.start() : word.end()], key=lambda number: bool(sentence.pieces[number].role))
        targets |= dict.fromkeys(range(*word.span()), _targets(sentence.pieces[number], number != previous))
        previous = number
    return targets


def _targets(piece: Piece, begins: bool) -> list[int]:
    role, number, minute = piece.role, -1.0, -1
    if role in ("time", "from", "by"):
        number, minute = map(int, piece.value.split(":"))
    elif role == "n":
        number = int(piece.value)
    elif role == "within":
        digits = piece.value.rstrip("kmin")
        role, number = f"within:{piece.value[len(digits) :]}", float(digits)
    elif role == "no" and piece.value == NAME:
        role = "no:name"
    elif f"{role}:{piece.value}" in ROLES:
        role = f"{role}:{piece.value}"
    choices = ((piece.pointer, POINTERS), (number, NUMBERS), (minute, MINUTES))
    others = [among.index(value) if value in among else IGNORED for value, among in choices]
    first_kind = piece.value.partition(",")[0]
    meal = IGNORED if role != "w" else MEALS.index(first_kind) if first_kind in MEALS else 0
    return [ROLES.index(role), int(begins) if role else IGNORED, *others, meal]


def _of_like_length(lengths: list[int], rng: random.Random) -> list[list[int]]:
    batches: list[list[int]] = [[]]
    for row in sorted(range(len(lengths)), key=lambda row: lengths[row] + 1.5 * rng.random()):
        if len(batches[-1]) * lengths[row] >= _TOKENS:
            batches.append([])
        batches[-1].append(row)
    rng.shuffle(batches)
    return batches


def _with_mask(tokens: list[list[int]]) -> tuple[Tensor, Tensor]:
    return _padded(tokens, 1), _padded([[1] * len(each) for each in tokens], 0)


def _padded(rows: list[list[int]], padding: int) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [padding] * (width - len(row)) for row in rows])
