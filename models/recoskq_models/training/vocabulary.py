"""Cuts the base model's 250,000 tokens down to those that our text needs, which take a fifth of the space."""

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer

# Tokens of other scripts are kept only if the text has them.
_LAST_LETTER = "\u052f"
_SPECIAL = 4


def smaller_tokenizer(whole: Tokenizer, texts: Iterable[tuple[str, float]], size: int) -> tuple[Tokenizer, list[int]]:
    """A tokenizer with the tokens that these weighted texts use most, and the number of each in the whole one.

    Every single letter stays, so that any word can still be spelled.
    """
    given, uses = list(texts), Counter[int]()
    for (_, weight), encoding in zip(given, whole.encode_batch([text.lower() for text, _ in given]), strict=True):
        for token in encoding.ids:
            uses[token] += weight  # type: ignore[assignment]
    definition = json.loads(whole.to_str())
    pieces = definition["model"]["vocab"]

    def worth(number: int) -> tuple[bool, float]:
        piece, log_probability = pieces[number]
        is_usable = max(piece) <= "▁" and max(piece.replace("▁", " ")) <= _LAST_LETTER and piece == piece.lower()
        # Among tokens that the text lacks, those that were common in the base model's own text come first.
        prior = 0.3 * 2.0 ** (log_probability + 11) if is_usable else 0.0
        return number < _SPECIAL or (len(piece) == 1 and (is_usable or number in uses)), uses[number] + min(prior, 1.0)

    kept = sorted(sorted(range(len(pieces)), key=worth, reverse=True)[:size])
    definition["model"]["vocab"] = [[pieces[number][0], round(pieces[number][1], 3)] for number in kept]
    # As special tokens, "<s>" and the like in a visitor's text would steer the model.
    definition |= {"added_tokens": [], "padding": None, "truncation": None}
    return Tokenizer.from_str(json.dumps(definition)), kept
