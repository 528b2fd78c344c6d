"""The network: a multilingual encoder, and what is read from it for phrases, sentences and descriptions."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recoskq_models.visitor_text import HEADS, LETTER_ROWS, SHARPNESS

_LETTER_SIZE = 80


class Outputs(NamedTuple):
    """What the network makes of each text. The vectors have length 1."""

    vectors: Tensor  # close for phrases that ask for the same kinds of place
    marks: Tensor  # the scores of HEADS for each token
    meanings: Tensor  # close for a wish and a sentence of a description that satisfies it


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
        # Both start as the base model's own vector.
        self.for_kinds, self.for_meaning = nn.Linear(size, size, bias=False), nn.Linear(size, size, bias=False)
        nn.init.eye_(self.for_kinds.weight)
        nn.init.eye_(self.for_meaning.weight)

    def forward(self, tokens: Tensor, mask: Tensor, letters: Tensor) -> Outputs:
        hidden = self.encoder.embeddings(inputs_embeds=self.tokens(tokens), token_type_ids=torch.zeros_like(tokens))
        padding = (1.0 - mask[:, None, None, :].to(hidden.dtype)) * -1e4
        for layer in self.encoder.encoder.layer:
            result = layer(hidden, attention_mask=padding)
            hidden = result[0] if isinstance(result, tuple) else result
        hidden = hidden.float()
        mean = functional.normalize((hidden * mask[:, :, None]).sum(dim=1), dim=1)
        runs = (letters > 0).sum(dim=1, keepdim=True).clamp(min=1).float()
        spelling = self.from_letters(self.letters(letters).sum(dim=1) / runs.sqrt())
        vectors = functional.normalize(self.for_kinds(mean).float() + spelling.float(), dim=1)
        return Outputs(vectors, self.marks(hidden), functional.normalize(self.for_meaning(mean).float(), dim=1))

    def scores(self, vectors: Tensor) -> Tensor:
        """Each phrase's score for each kind. The last stands for none."""
        return SHARPNESS * vectors @ functional.normalize(self.kinds, dim=1).T
