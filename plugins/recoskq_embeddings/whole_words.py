"""Tells words from nonsense for a transformer, which embeds any string."""

import functools
from typing import Any

import recoskq_taxonomies
from recoskq import fold, is_filler


def has_whole_words(tokenizer: Any, text: str) -> bool:
    """Whether each word of the text is one token in the vocabulary of a `tokenizers.Tokenizer`."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    tokens = {tokenizer.id_to_token(number) for number in encoding.ids}
    return len(set(encoding.word_ids)) == len(encoding.ids) and tokens.isdisjoint(("[UNK]", "<unk>"))


def is_english(text: str) -> bool:
    """Whether WordNet has each word of the text, apart from such words as "the"."""
    return all(is_filler(word) or _wordnet().is_word(word) for word in fold(text).split())


@functools.cache
def _wordnet() -> "recoskq_taxonomies.WordNet":
    return recoskq_taxonomies.load_wordnet()
