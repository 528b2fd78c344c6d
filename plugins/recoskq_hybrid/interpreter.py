"""Understands a folded phrase. The steps run from the surest to the least sure, and the first reading wins."""

import copy
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from recoskq import Accepted, Places, fold, is_filler
from recoskq_hybrid.coverage import Coverage, TourismCoverage
from recoskq_hybrid.free_terms import FreeTerms
from recoskq_hybrid.guesser import Guess, Guesser
from recoskq_hybrid.names import Names
from recoskq_hybrid.namesakes import Namesakes
from recoskq_hybrid.reading import Reading, both
from recoskq_hybrid.words import MANY_SENSES, forms, without_empty_head
from recoskq_taxonomies.wordnet import WordNet

# A guessed concept must score this much, and further ones must come this close to it.
GUESS_FLOOR, GUESS_WINDOW = 0.55, 0.03

# The cosine at which a free-form term is taken for the keyword. It is higher where the keyword is known to be a
# kind of place that the data lacks, since a near miss is then a substitute.
_TERM_FLOOR, _TERM_FLOOR_IF_KNOWN, _TERM_WINDOW = 0.65, 0.75, 0.05

_LONGEST_CONJUNCTION = 5
_SYNONYM_SCORE = _SPELLING_SCORE = 0.9

# To an English model, a foreign word is like any term that sounds foreign. It must share this much spelling too.
_FOREIGN_SPELLING = 0.3

# Words that may stand between a kind and its feature: "cafe with wifi", "restaurante de sushi".
_LINK = re.compile(r"^(with|serving|con|del|de|du|avec|mit) ")


class Interpreter:
    def __init__(
        self, tourism: TourismCoverage, team: Coverage | None, places: Places, wordnet: WordNet, guesser: Guesser
    ) -> None:
        self._coverages: Sequence[Coverage] = [team, tourism] if team else [tourism]
        self._tourism, self._wordnet, self.guesser = tourism, wordnet, guesser
        self._stops = {term for concept in tourism.below("Transport") for term in tourism.terms_of.get(concept, ())}
        self._bind(places)
        # A term that stands for a kind of place is reached through that kind, and never by its words.
        vague = tourism.catch_alls | tourism.below("Theme")
        words, tags = [], []
        for term, concepts in enumerate(tourism.concepts_of):
            if vague.issuperset(concepts):
                if not tourism.is_tag(places.vocabulary.terms[term]):
                    words.append(term)
                elif concepts:
                    tags.append(term)
        self._free = FreeTerms(places.vocabulary, words, tags, wordnet)
        self._by_initial = functools.cache(functools.partial(_by_initial, self._free, self._coverages))

    def with_places(self, places: Places) -> "Interpreter":
        """The interpreter of other places that have the same vocabulary."""
        other = copy.copy(self)
        other._tourism = self._tourism.with_places(places)
        other._coverages = [*(team.with_places(places) for team in self._coverages[:-1]), other._tourism]
        other.guesser = self.guesser.with_coverages(other._coverages)
        other._bind(places)
        return other

    def _bind(self, places: Places) -> None:
        self._places, self._names = places, Names(places, self._stops)
        self._namesakes = Namesakes(places, self._names, self._tourism)
        # A run of features can be bracketed in very many ways, which share their parts.
        self._labelled = functools.lru_cache(maxsize=256)(self._read_label)
        self._known = functools.lru_cache(maxsize=256)(self._read_known)

    def read(self, phrase: str) -> Reading | None:
        steps: tuple[Callable[[str], Reading | None], ...] = (
            self._known,
            self._whole_name,
            self._trimmed,
            self._after_filler,
            self._synonym,
            self._misspelt,
            self._partial_name,
            self._name_and_kind,
            self._landmark_or_guess,
        )
        return next((reading._replace(phrase=phrase) for step in steps if (reading := step(phrase))), None)

    def is_phrase(self, phrase: str) -> bool:
        """Whether several words are one wish, judged without the model."""
        searched = any(map(self._is_search_term, forms(phrase)))
        shorter = without_empty_head(phrase)
        return bool(searched or self._known(phrase) or self._names.has(phrase) or (shorter and self._known(shorter)))

    def sure(self, phrase: str, in_list: bool) -> Reading | None:
        """The reading of one word among others. Outside a bare list, a near miss is likelier some other word."""
        steps: tuple[Callable[[str], Reading | None], ...] = (
            self._known,
            self._whole_name,
            self._trimmed,
            *((self._misspelt, self._partial_name, self._foreign_landmark) if in_list else ()),
        )
        return next(filter(None, (step(phrase) for step in steps)), None)

    def guess(self, phrase: str) -> Guess | None:
        return next(iter(self.guesser.concepts(phrase, self.is_english(phrase), 1)), None)

    def has_meaning(self, phrase: str) -> bool:
        return self.is_english(phrase) or bool(phrase and self.read(phrase))

    def keyword_for(self, term: int) -> str:
        """The most readable keyword that leads to the term."""
        label = self._places.vocabulary.labels[term]
        names = [each.ontology.name(concept) for each in self._coverages for concept in each.concepts_of[term]]
        for keyword in (*(names if len(self._coverages) > 1 else ()), str(label), *names):
            reading = self._labelled(fold(keyword))
            if reading and any(each.term == term for each in reading.accepted):
                return keyword
        return label.term

    def is_english(self, phrase: str) -> bool:
        return all(self._wordnet.is_word(word) or len(word) < 3 for word in phrase.split())

    def _is_search_term(self, phrase: str) -> bool:
        """Whether any ontology has the phrase, even if only as a hidden label."""
        return any(coverage.ontology.labelled(phrase) for coverage in self._coverages)

    def _read_known(self, phrase: str) -> Reading | None:
        return self._labelled(phrase) or self._conjunction(phrase)

    def _read_label(self, phrase: str) -> Reading | None:
        """A team's label wins, unless the data has nothing for it and the bundled ontology finds something."""
        readings = []
        for coverage in self._coverages:
            if concepts := coverage.named(phrase):
                accepted = [each for concept in concepts for each in coverage.accepted(concept)]
                if coverage is self._tourism:
                    accepted += self._by_words(phrase, concepts, bool(accepted))
                readings.append(Reading(accepted, tuple((coverage, concept) for concept in concepts), phrase=phrase))
        if readings:
            return max(readings, key=lambda reading: bool(reading.accepted))
        spelled = self._free.spelled(phrase) or [
            Accepted(term, 1.0, "label") for term in self._places.vocabulary.spelled(phrase)
        ]
        return Reading(spelled + self._free.narrower(phrase), phrase=phrase) if spelled else None

    def _by_words(self, phrase: str, concepts: list[int], has_own: bool) -> list[Accepted]:
        """The free-form terms for a phrase that the bundled ontology knows."""
        ontology, found = self._tourism.ontology, self._free.spelled(phrase)
        # Beside a real park, a "mobile home park" is none.
        if not has_own or len(self._wordnet.senses(phrase)) < MANY_SENSES:
            found += self._free.narrower(phrase)
        # By the theme's name, since the keyword may be in any language, and to WordNet a "bike" has a motor.
        themes = (fold(ontology.name(concept)) for concept in concepts if ontology.related(concept))
        return found + [each for theme in themes for each in self._hyponyms(theme)]

    def _hyponyms(self, phrase: str) -> list[Accepted]:
        """The Golden Lion has no animals."""
        return [each for each in self._free.hyponyms(phrase) if not self._tourism.is_name_word(each.term)]

    def _conjunction(self, phrase: str) -> Reading | None:
        """A feature, such as a cuisine, a diet or wifi, before or after a kind that may have features of its own."""
        for feature, kind in _halves(phrase):
            features = self._tourism.below("FeatureOfAPlace").intersection(self._tourism.named(feature))
            one, other = (self._labelled(feature), self._known(kind)) if features else (None, None)
            if one and other and self._suits(features, other):
                return both(one, other, self._places)._replace(phrase=phrase)
        return None

    def _suits(self, features: set[int], kind: Reading) -> bool:
        """Whether the feature can describe the kind. "Sushi museum" and "pizza beer" are two wishes each."""
        below = self._tourism.below
        # By its words, since a team's ontology may have given the reading.
        concepts = set(self._tourism.named((kind.parts or [kind])[-1].phrase))
        if not concepts:
            return False
        if features & below("Cuisine"):
            return bool(concepts & (below("FoodAndDrink") - below("Cuisine") | below("Lunch") | below("Dinner")))
        if features & below("Diet"):
            served = concepts.union(*map(self._tourism.ontology.related, concepts))
            return bool(served & (below("FoodAndDrink") | below("Shopping")))
        return True

    def _trimmed(self, phrase: str) -> Reading | None:
        """The phrase with another word for a shop, or with no such word."""
        if not (shorter := without_empty_head(phrase)):
            return None
        if phrase.removesuffix("s").endswith((" shop", " store")):
            others = (f"{form} {head}" for form in forms(shorter) for head in ("shop", "store"))
            if reading := next(filter(None, map(self._labelled, others)), None):
                return reading
            # A "zoo shop" is no zoo.
            reading = self._known(shorter)
            return reading if reading and self._sells(reading) else None
        return self._known(shorter)

    def _after_filler(self, phrase: str) -> Reading | None:
        """The wish in "something for the kids". To the model, that is much like children's clothes."""
        rest = " ".join(itertools.dropwhile(is_filler, phrase.split()))
        return self._known(rest) or self._trimmed(rest) if rest and rest != phrase else None

    def _sells(self, reading: Reading) -> bool:
        sellers = self._tourism.below("Shopping") | self._tourism.below("Food")
        return all(coverage is not self._tourism or concept in sellers for coverage, concept in reading.concepts)

    def _whole_name(self, phrase: str) -> Reading | None:
        if not self._names.has(phrase):
            return None
        return Reading(self._names.matching(phrase, partly=not self.is_english(phrase)))

    def _partial_name(self, phrase: str) -> Reading | None:
        """An ordinary word is not looked for inside names, or "sunset" would find the Sunset Laundry."""
        distinctive = len(phrase) > 3 and not self.is_english(phrase)
        accepted = self._names.matching(phrase, partly=True) if distinctive and not self._is_search_term(phrase) else []
        return Reading(accepted) if accepted else None

    def _name_and_kind(self, phrase: str) -> Reading | None:
        """Part of a name, before or after the kind of its place: "Prado museum", "château de Villandry"."""
        for name, kind in _halves(phrase):
            if not is_filler(name) and (of_kind := self._labelled(kind)) and not self._labelled(name):
                named = self._partial_name(name) or self._namesakes.landmarks(name)
                if named and (accepted := both(named, of_kind, self._places).accepted):
                    return Reading(accepted)
        return None

    def _foreign_landmark(self, phrase: str) -> Reading | None:
        """Among other words, an English one more likely describes them, as in "modern museum"."""
        return None if self.is_english(phrase) else self._namesakes.landmarks(phrase)

    def _landmark_or_guess(self, phrase: str) -> Reading | None:
        return self._namesakes.rather_than(self._guessed(phrase), phrase, self.is_english(phrase))

    def _synonym(self, phrase: str) -> Reading | None:
        """Another word for the same thing: the commonest sense of both."""
        for lemma in self._wordnet.lemmas(phrase):
            for sense in self._wordnet.senses(lemma)[:1]:
                for word in self._wordnet.words(sense):
                    if self._wordnet.senses(word)[:1] == [sense] and (reading := self._labelled(word)):
                        return reading.through("synonym", _SYNONYM_SCORE)
        return None

    def _misspelt(self, phrase: str) -> Reading | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(phrase) < 4 or self.is_english(phrase) or self._is_search_term(phrase):
            return None
        # People rarely get the first letter wrong, and nonsense comes close to fewer words this way.
        choices = self._by_initial().get(phrase[0], [])
        found = process.extract(
            phrase, choices, scorer=OSA.distance, score_cutoff=1 if len(phrase) < 9 else 2, limit=20
        )
        readings = (self._labelled(spelling) for spelling, _, _ in found if len(spelling) > 3)
        reading = next(filter(None, readings), None)
        return reading and reading.through("spelling", _SPELLING_SCORE)

    def _guessed(self, phrase: str) -> Reading | None:
        guesses = self.guesser.concepts(phrase, self.is_english(phrase), 5)
        guesses = [guess for guess in guesses if guess.score >= max(GUESS_FLOOR, guesses[0].score - GUESS_WINDOW)]
        accepted = self._free.narrower(phrase) + self._hyponyms(phrase)
        for coverage, concept, score in guesses:
            accepted += (
                Reading(coverage.accepted(concept)).through(self.guesser.how, min(score, _SYNONYM_SCORE)).accepted
            )
        accepted += self._like_terms(
            phrase, max(_TERM_FLOOR, *(guess.score for guess in guesses)) if guesses else _TERM_FLOOR
        )
        return Reading(accepted, tuple(guess[:2] for guess in guesses)) if accepted or guesses else None

    def other_words_for(self, phrase: str) -> list[Accepted]:
        """The terms that may be a kind of place that no term is linked to. "Pool cleaning" is no pool."""
        labels = self._places.vocabulary.labels
        close = self._like_terms(phrase, _TERM_FLOOR_IF_KNOWN)
        found = ((each, fold(labels[each.term])) for each in close if not self._tourism.is_name_word(each.term))
        return [each for each, label in found if not (label.startswith(f"{phrase} ") and self.is_english(label))]

    def _like_terms(self, phrase: str, floor: float) -> list[Accepted]:
        """The free-form terms that are most like the phrase, if they are like enough."""
        if not len(self._free.terms):
            return []
        scores = self.guesser.terms(phrase)[self._free.terms]
        if not self.is_english(phrase):
            scores = scores * (self.guesser.spelled(phrase)[self._free.terms] >= _FOREIGN_SPELLING)
        close = (scores >= max(floor, scores.max() - _TERM_WINDOW)).nonzero()[0].tolist()
        return [
            Accepted(self._free.terms[index], min(scores[index], _SYNONYM_SCORE), self.guesser.how) for index in close
        ]


def _halves(phrase: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the phrase in two, in both orders."""
    words = phrase.split()
    for cut in range(1, min(len(words), _LONGEST_CONJUNCTION)):
        first, second = " ".join(words[:cut]), _LINK.sub("", " ".join(words[cut:]))
        yield from ((first, second), (second, first))


def _by_initial(free: FreeTerms, coverages: Iterable[Coverage]) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for source in (free.by_label, *(coverage.ontology.spellings for coverage in coverages)):
        for spelling in source:
            spellings.setdefault(spelling[:1], []).append(spelling)
    return spellings
