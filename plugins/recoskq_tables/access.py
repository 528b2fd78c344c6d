"""Wheelchair access in OpenStreetMap's words, which filters compare with."""

from recoskq import fold

_SPELLINGS = {
    "yes": "yes y true t 1 x ✓ ✔ si s oui o ja j wahr vrai verdadero accessible accesible barrierefrei",
    "no": "no n false f 0 non nein falsch faux falso",
    "limited": "limited partial partly parcial parcialmente partiel partiellement teilweise eingeschrankt",
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words.split()}


def holds_answers(cells: list[str]) -> bool:
    return sum(fold(cell) in _ANSWERS for cell in cells) >= len(cells) / 2


def answers(cells: list[str]) -> list[str]:
    """Each cell as yes, no or limited. Any other stays as it is."""
    meant = {cell: _ANSWERS.get(fold(cell), cell) for cell in set(cells)}
    return cells if all(map(str.__eq__, meant, meant.values())) else list(map(meant.__getitem__, cells))
