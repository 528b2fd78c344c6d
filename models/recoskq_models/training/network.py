"""The network: a multilingual encoder with a vector for a whole phrase, and marks for each token of a sentence."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from recoskq_models.visitor_text import HEADS, LETTER_ROWS, SHARPNESS

_LETTER_SIZE = 80


class ByteRows(nn.Module):
    """A fixed table of vectors, each rounded to bytes with a scale of its own."""

    rows: Tensor
    scales: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
        self.register_buffer("rows", (table / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, numbers: Tensor) -> Tensor:
        return self.rows[numbers].float() * self.scales[numbers]


class Network(nn.Module):
    """The token vectors stay fixed, so words that training never shows keep their place beside those that it does."""

    def __init__(self, encoder: Any, tokens: list[int], kinds: int) -> None:
        super().__init__()
        size, whole = encoder.config.hidden_size, encoder.embeddings.word_embeddings
        self.tokens = ByteRows(whole.weight.detach()[tokens])
        encoder.embeddings.word_embeddings = nn.Embedding(1, size)
        self.encoder = encoder
        self.letters: nn.Module = nn.Embedding(LETTER_ROWS, _LETTER_SIZE, padding_idx=0, sparse=True)
        nn.init.zeros_(next(self.letters.parameters()))
        self.from_letters = nn.Linear(_LETTER_SIZE, size, bias=False)
        self.kinds = nn.Parameter(torch.randn(kinds, size) / size**0.5)
        self.marks = nn.Linear(size, sum(map(len, HEADS.values())))

    def forward(self, tokens: Tensor, mask: Tensor, letters: Tensor) -> tuple[Tensor, Tensor]:
        """A vector of length 1 for each text, and the scores of HEADS for each token."""
        hidden = self.encoder.embeddings(inputs_embeds=self.tokens(tokens), token_type_ids=torch.zeros_like(tokens))
        padding = (1.0 - mask[:, None, None, :].to(hidden.dtype)) * -1e4
        for layer in self.encoder.encoder.layer:
            result = layer(hidden, attention_mask=padding)
            hidden = result[0] if isinstance(result, tuple) else result
        hidden = hidden.float()
        meaning = functional.normalize((hidden * mask[:, :, None]).sum(dim=1), dim=1)
        runs = (letters > 0).sum(dim=1, keepdim=True).clamp(min=1).float()
        spelling = self.from_letters(self.letters(letters).sum(dim=1) / runs.sqrt())
        return functional.normalize(meaning + spelling.float(), dim=1), self.marks(hidden)

    def scores(self, vectors: Tensor) -> Tensor:
        """Each phrase's score for each kind. The last stands for none."""
        return SHARPNESS * vectors @ functional.normalize(self.kinds, dim=1).T
