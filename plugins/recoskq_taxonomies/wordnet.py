"""WordNet's nouns: words, their senses, and the taxonomy of those senses."""

import functools
import os
from collections.abc import Callable, Iterable
from functools import cached_property

from recoskq import DataError, Label, fold
from recoskq_ontologies import WORDNET
from recoskq_taxonomies.packed_arrays import Directory, Lists, Stored, Texts, read_arrays
from recoskq_taxonomies.plurals import singulars
from recoskq_taxonomies.taxonomy import Taxonomy

# No lemma comes near this length, and each letter of an unknown word costs a look-up.
_LONGEST = 80


class WordNet:
    """A WordNet database's nouns and their senses. A sense is a concept of `taxonomy`.

    Words may be given in any case, and are returned folded.
    """

    warnings: tuple[str, ...] = ()

    def __init__(self, arrays: Stored) -> None:
        self._arrays = arrays
        self._nouns, self._irregular = Directory(arrays, "nouns"), Directory(arrays, "irregular")
        # One keyword asks about the same words many times.
        self.lemmas: Callable[[str], list[str]] = functools.lru_cache(maxsize=1 << 10)(self._lemmas)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self._arrays)

    @cached_property
    def _synonyms(self) -> Lists:
        return Lists(self._arrays, "synonyms")

    @cached_property
    def _other_words(self) -> Texts:
        return Texts(self._arrays, "other_words")

    def _lemmas(self, word: str) -> list[str]:
        """The nouns that the word is a form of, itself first: "glasses" gives "glasses" and "glass"."""
        word = fold(word)
        if len(word) > _LONGEST:
            return []
        if found := self._base_forms(word):
            return found
        # A compound may be written as one word or as two.
        joined = word.replace(" ", "")
        splits = (f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2))
        return next(filter(None, map(self._base_forms, splits if joined == word else [joined])), [])

    def senses(self, word: str) -> list[int]:
        """The senses of each of the word's lemmas, commonest first."""
        return list(dict.fromkeys(sense for lemma in self.lemmas(word) for sense in self._nouns[lemma]))

    def words(self, sense: int) -> list[str]:
        return [self._nouns.keys[row] for row in self._synonyms[sense].tolist()]

    def is_noun(self, folded: str) -> bool:
        """Whether it is a noun just as it stands."""
        return self._nouns.keys.find(folded) is not None

    def is_word(self, word: str) -> bool:
        """Whether it is a form of a noun, or the base form of a verb, an adjective or an adverb."""
        return self._other_words.find(fold(word)) is not None or bool(self.lemmas(word))

    def of_term(self, term: str) -> list[int]:
        return self.senses(Label.of(term))

    def of_keyword(self, keyword: str) -> list[int]:
        return self.of_term(keyword)

    def is_phrase(self, text: str) -> bool:
        # Neighbours in a sentence are not joined: "tea room" is a noun, but "a corn" is no acorn.
        return bool(self._base_forms(fold(text)))

    def _base_forms(self, word: str) -> list[str]:
        own = [word] if self.is_noun(word) else []
        if irregular := self._irregular_bases(word):
            return self._known([*own, *irregular])
        # Any one word of a compound may be the plural: "ice creams", "places of worship".
        parts = word.split()
        if len(parts) == 1 and not singulars(word):
            return own
        forms = (
            " ".join([*parts[:at], base, *parts[at + 1 :]])
            for at, part in enumerate(parts)
            for base in (len(parts) > 1 and self._irregular_bases(part)) or singulars(part)
        )
        # "gas" is a noun itself, and no plural of the symbol "Ga".
        return own + self._known(form for form in forms if len(form) > 2 or not own)

    def _irregular_bases(self, word: str) -> list[str]:
        return [self._nouns.keys[row] for row in self._irregular[word]]

    def _known(self, forms: Iterable[str]) -> list[str]:
        return list(filter(self.is_noun, dict.fromkeys(forms)))


def load_wordnet(folder: str | os.PathLike[str] | None = None) -> WordNet:
    """The bundled WordNet 3.0, or the database in a folder that has `data.noun` and `index.noun`."""
    if folder is None:
        return WordNet(read_arrays(WORDNET))

    from recoskq_taxonomies.array_cache import cached_arrays
    from recoskq_taxonomies.wordnet_files import FIX, read_database

    path = os.path.expanduser(folder)
    if not os.path.isdir(path):
        raise DataError(f"{os.fspath(folder)!r} is not a folder. {FIX}")
    return WordNet(cached_arrays(path, read_database))
