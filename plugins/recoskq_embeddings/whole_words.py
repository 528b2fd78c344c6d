"""Tells words from nonsense for a transformer, which embeds any string."""

from typing import Any


def has_whole_words(tokenizer: Any, text: str) -> bool:
    """Whether each word of the text is one token in the vocabulary of a `tokenizers.Tokenizer`."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    tokens = {tokenizer.id_to_token(number) for number in encoding.ids}
    return len(set(encoding.word_ids)) == len(encoding.ids) and tokens.isdisjoint(("[UNK]", "<unk>"))
