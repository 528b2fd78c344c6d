"""All the training text, and the examples that are drawn from it for each pass."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from recoskq_models.training.kinds import Kinds
from recoskq_models.training.markup import NAME, Phrase, Piece, Sentence, read_phrases, read_qualities, read_sentences
from recoskq_models.training.nonsense import Nonsense, mashed
from recoskq_models.training.open_lists import BRANDS, read_open_lists

LANGUAGES = ("en", "es", "fr", "de", "it", "pt", "nl", "ca", "fi", "pl", "ru", "sv")

_THINGS = ("w", "or", "no")

# How often text is shown, beside a name of the open lists. What was written for visitors is worth the most.
_WRITTEN, _OTHER_LANGUAGE = 1.5, 0.12

# This share of the written phrases is kept out of training, to calibrate the probabilities on.
_HELD_OUT = 0.02

# A word that ends this many two-word phrases is one that other words describe.
_HEAD_NOUN = 25


class Corpus:
    """The phrases and sentences of a data folder, and the ways to vary and recombine them."""

    def __init__(self, folder: Path, kinds: Kinds, rng: random.Random) -> None:
        self._rng, known = rng, set(kinds.names)
        self.sentences = [
            each for file in sorted(folder.glob("sentences/*.tsv")) for each in read_sentences(file, known)
        ]
        self.qualities = [each for file in sorted(folder.glob("qualities/*.tsv")) for each in read_qualities(file)]
        pieces = [each for file in sorted(folder.glob("pieces/*.tsv")) for each in read_sentences(file, known)]
        written = [each for file in sorted(folder.glob("phrases/*.tsv")) for each in read_phrases(file, known)]
        written += self._marked_phrases()
        listed = [
            *kinds.labels(),
            *(each for each in read_open_lists(folder / "open.tsv.gz") if each.kinds[0] in known),
        ]
        held_out = {text for text in sorted({each.text.lower() for each in written}) if rng.random() < _HELD_OUT}
        held_out -= {each.text.lower() for each in listed}
        self.held_out = [each for each in written if each.text.lower() in held_out]
        written = [each for each in written if each.text.lower() not in held_out]
        self.phrases = [each._replace(weight=_WRITTEN) for each in written] + [
            each._replace(weight=each.weight * (1.0 if each.language in (*LANGUAGES, BRANDS) else _OTHER_LANGUAGE))
            for each in listed
        ]
        self._nonsense = Nonsense((each for each in self.phrases if each.weight >= 1), self.sentences, rng)
        self._pairs = {each.text.lower() for each in self.phrases if each.kinds and each.text.count(" ") == 1}
        self._last_words = Counter(pair.partition(" ")[2] for pair in self._pairs)
        self._brands = [each.text for each in listed if each.language == BRANDS]
        whole = {sentence.text for sentence in self.sentences}
        demands = {
            _plain(piece.text)
            for sentence in (*self.sentences, *pieces)
            for piece in sentence.pieces
            if piece.role in ("c", "p", "nochain", "time", "now")
        }
        # In a sentence, "cheap lunch" is a preference and a wish. It must not be shown there as one wish.
        wishes = [each for each in written if demands.isdisjoint(_shorter_runs(each.text))]
        # Situations such as "my tooth hurts" would not fit a noun's place, so only short phrases stand in.
        self._nouns: dict[str, list[Piece]] = defaultdict(list)
        for each in (*wishes, *wishes, *(each for each in listed if each.weight == 1.0)):
            if each.kinds and each.text.count(" ") < 3 and each.text not in whole:
                self._nouns[each.language].append(Piece(each.text, "w", each.kinds[0]))
        self._written: dict[str, list[Piece]] = defaultdict(list)
        for each in (each for each in wishes if each.kinds and len(each.text) < 35 and each.text not in whole):
            self._written[each.language].append(Piece(each.text, "w", each.kinds[0]))
        self._by_role: dict[tuple[str, str], list[Piece]] = defaultdict(list)
        self._by_language: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in (*self.sentences, *pieces):
            for piece in sentence.pieces:
                self._by_role[sentence.language, _family(piece)].append(piece)
        for sentence in self.sentences:
            self._by_language[sentence.language].append(sentence)

    def _marked_phrases(self) -> Iterator[Phrase]:
        """The wishes that are marked in sentences. A short sentence with one wish or none is a phrase, too."""
        for sentence in self.sentences:
            things = [piece for piece in sentence.pieces if piece.role in _THINGS]
            labelled = [Phrase(each.text, sentence.language, tuple(each.value.split(","))) for each in things]
            yield from (each for each in labelled if NAME not in each.kinds)
            if len(sentence.text) <= 50 and [each.role for each in things] in ([], ["w"]) and NAME not in str(things):
                yield Phrase(sentence.text, sentence.language, labelled[0].kinds if labelled else ())

    def draw_phrases(self, count: int) -> list[Phrase]:
        """Phrases in proportion to their weights, some with typos, and a little nonsense that no kind serves."""
        rng, share = self._rng, count / sum(each.weight for each in self.phrases)
        drawn = [each for each in self.phrases for _ in range(int(each.weight * share + rng.random()))]
        drawn = [each._replace(text=self._mistyped(each.text, 0.1)) for each in drawn]
        return drawn + [Phrase(self._nonsense.text(), "en", ()) for _ in range(count // 25)]

    def draw_sentences(self) -> list[Sentence]:
        """Each sentence once, half of them with other wishes, and further ones that are put together."""
        rng = self._rng
        drawn = [self._recombined(each) if rng.random() < 0.6 else each for each in self.sentences]
        drawn += [self._joined(each) for each in rng.sample(self.sentences, len(self.sentences) // 12)]
        drawn += [self._list(each.language) for each in rng.sample(self.sentences, len(self.sentences) // 4)]
        drawn += [self._bare_list(each.language) for each in rng.sample(self.sentences, len(self.sentences) // 4)]
        return [self._carelessly_typed(each) for each in drawn]

    def _recombined(self, sentence: Sentence) -> Sentence:
        return sentence._replace(pieces=tuple(self._other(piece, sentence.language) for piece in sentence.pieces))

    def _other(self, piece: Piece, language: str) -> Piece:
        """Another piece that can stand where this one does, or at times the same."""
        rng, family = self._rng, _family(piece)
        if not piece.role or rng.random() < 0.25:
            return piece
        if family == "name" and rng.random() < 0.6:
            return piece._replace(text=rng.choice(self._brands))
        if family == "noun" and rng.random() < 0.7:
            return self._noun(language)._replace(role=piece.role)
        other = rng.choice(self._by_role[language, family])
        return piece._replace(text=other.text, value=other.value)

    def _noun(self, language: str) -> Piece:
        """Now and then it is no word at all, since a team's own terms may be new to the model."""
        return Piece(mashed(self._rng), "w") if self._rng.random() < 0.03 else self._rng.choice(self._nouns[language])

    def _joined(self, first: Sentence) -> Sentence:
        second = self._rng.choice(self._by_language[first.language])
        return first._replace(pieces=(*first.pieces, Piece(self._rng.choice((". ", ", ", " ", "; "))), *second.pieces))

    def _list(self, language: str) -> Sentence:
        """One phrase, or several with a sign between them."""
        rng, pieces = self._rng, []
        joint = rng.choice((", ", ", ", ",", " + ", " / ", "; ", " & "))
        for _ in range(rng.choice((1, 1, 1, 2, 2, 3, 3, 4, 6))):
            pieces += [
                Piece(joint),
                rng.choice(self._written[language]) if rng.random() < 0.4 else self._noun(language),
            ]
        return Sentence(language, tuple(pieces[1:]))

    def _bare_list(self, language: str) -> Sentence:
        """Keywords with only spaces between them, of which no two could be one wish."""
        rng, count = self._rng, self._rng.choice((2, 2, 3, 3, 3, 4, 5))
        nouns: list[Piece] = []
        while len(nouns) < count:
            noun = rng.choice(self._by_role[language, "noun"])
            # A pair that ends in a word such as "museum" or "shop" is nearly always one wish.
            is_compound = nouns and (
                f"{nouns[-1].text} {noun.text}".lower() in self._pairs
                or (count == 2 and self._last_words[noun.text.lower()] >= _HEAD_NOUN)
            )
            if not is_compound and (" " not in noun.text or rng.random() < 0.3):
                nouns.append(noun._replace(role="w"))
        return Sentence(language, tuple(piece for noun in nouns for piece in (Piece(" "), noun))[1:])

    def _carelessly_typed(self, sentence: Sentence) -> Sentence:
        drops_signs, pieces = self._rng.random() < 0.15, []
        for piece in sentence.pieces:
            text = re.sub(r"[,.?!¿¡]", "", piece.text) or " " if drops_signs and not piece.role else piece.text
            pieces.append(piece._replace(text=text if re.search(r"\d", text) else self._mistyped(text, 0.03)))
        return sentence._replace(pieces=tuple(pieces))

    def _mistyped(self, text: str, chance: float) -> str:
        """At that chance without its accents, and at that chance with a letter dropped, doubled or swapped."""
        rng = self._rng
        if rng.random() < chance and max(text) < "\u0250":
            text = "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
        at = rng.randrange(1, max(2, len(text) - 1))
        if len(text) < 6 or rng.random() > chance or not text[at - 1 : at + 2].isalpha():
            return text
        return (
            text[:at]
            + rng.choice((text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]))
            + text[at + 2 :]
        )


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _shorter_runs(text: str) -> Iterator[str]:
    words = _plain(text).split()
    return (" ".join(words[at : at + size]) for size in range(1, len(words)) for at in range(len(words) - size + 1))


def _family(piece: Piece) -> str:
    """Pieces of one family can replace each other."""
    if piece.role in _THINGS:
        return "name" if piece.value == NAME else "noun" if piece.text.count(" ") < 2 else "situation"
    if piece.role in ("time", "from", "by"):
        return "clock"
    if piece.role in ("later", "earlier"):
        return piece.role + piece.pointer
    return f"{piece.role}:{piece.value}" if piece.role == "end" else piece.role
