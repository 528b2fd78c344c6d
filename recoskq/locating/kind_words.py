"""Reads the word for a kind of place in a written name: "Monaco station", "Gare de Monaco" or "the Casino"."""

from collections.abc import Iterator

from recoskq.data.addresses import words_of
from recoskq.data.vocabulary import Vocabulary

# The labels of terms, and what people call such a place. Any other kind goes by its label.
_CALLED = {
    "station, halt, train station, railway station": "station, train station, railway station, rail station, gare, "
    "bahnhof, estación, estação, stazione, asema, rautatieasema, станция, вокзал",
    "aerodrome, airport": "airport, aéroport, flughafen, aeropuerto, aeroporto, lentoasema, аэропорт",
}
_LABELS = {words_of(word): set(labels.split(", ")) for labels, words in _CALLED.items() for word in words.split(", ")}

_MOST_WORDS = 2


def kinds_and_rests(words: tuple[str, ...], vocabulary: Vocabulary) -> Iterator[tuple[set[str], tuple[str, ...]]]:
    """Each way to take the last or the first words as a kind: the labels of that kind, and the other words."""
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        for kind, rest in dict.fromkeys([(words[-size:], words[:-size]), (words[:size], words[size:])]):
            spelled = {vocabulary.labels[term].lower() for term in vocabulary.spelled(" ".join(kind))}
            if labels := spelled | _LABELS.get(kind, set()):
                yield labels, rest
