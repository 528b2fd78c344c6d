"""How often a search understands labelled sentences and phrases that training never showed.

    python benchmarks/understanding.py FOLDER [--errors] [--similarity SPEC] [--search-phrases FILE.tsv]

FOLDER holds `sentences.tsv` and `phrases.tsv`, as models/data/dev and models/data/test do. The town has one place
for each tag of the tourism ontology. A place is right for a wish if it is of one of its kinds, or of a narrower one.

- A sentence is right if every wish has a right stop, and there is no further stop and no refused one.
- A phrase is right if the first answer is. With a quarter of the places present, recall is how often a phrase gets a
  right place if its best kind is there, or if any of its kinds is. Refusal is how often it gets nothing if none is.

Use --errors on the development set only: once its errors are read, a set is no test any more.
"""

import argparse
import csv
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from timing import print_row

import recoskq
from recoskq_models.training.markup import NAME, Phrase, Sentence, read_phrases, read_sentences
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import load_ontology, local_name

_TRAITS = {
    **{"or": "a choice", "no": "a refusal", "nochain": "a refusal", "n": "a count", "c": "a condition"},
    **{"p": "a preference", "later": "an order", "earlier": "an order", "within": "a distance", "near": "a landmark"},
    **{"end": "an end", **dict.fromkeys(("now", "day", "time", "from", "by"), "a time")},
}

# A feature stands on a place of this kind, as it does in real data.
_HOSTS = {
    "cuisine": "amenity=restaurant",
    "diet": "amenity=restaurant",
    "sport": "leisure=pitch",
    "artwork_type": "tourism=artwork",
}


class Town:
    """A place for each tag, all within a few metres, so that only the meaning chooses among them."""

    def __init__(self) -> None:
        self._ontology = ontology = load_ontology(TOURISM)
        self.concepts = {local_name(iri): concept for concept, iri in enumerate(ontology.iris) if concept}
        tags = {tag for concept in self.concepts.values() for tag in ontology.notations(concept)[:1]}
        self.tags = sorted(tag for tag in tags if not tag.endswith("=*") or "name" in tag)

    def engine(self, tags: Sequence[str], similarity: str) -> recoskq.Engine:
        rng = random.Random(0)
        positions = [(48 + rng.random() / 1e5, 11 + rng.random() / 1e5) for _ in tags]
        terms = [[term for term in self._terms(tag) if not term.startswith("name")] for tag in tags]
        names = [f"Q{number} {tag.partition('~')[2]}" for number, tag in enumerate(tags)]
        return recoskq.Engine(recoskq.Places(positions, terms, ids=tags, names=names), similarity=similarity)

    @staticmethod
    def _terms(tag: str) -> set[str]:
        host = _HOSTS.get(tag.replace(":", "=").partition("=")[0])
        return {*tag.split("+"), *([host] if host else [])}

    def right_for(self, kinds: Iterable[str], related: bool = True) -> set[str]:
        """The places that are of one of these kinds."""
        ontology, concepts = self._ontology, [self.concepts[kind] for kind in kinds if kind != NAME]
        concepts += [other for concept in concepts for other in ontology.related(concept) if related]
        below = {each for concept in concepts for each in ontology.taxonomy.descendants(concept).tolist()}
        wanted = [set(notation.split("+")) for each in below for notation in ontology.notations(each)]
        return {tag for tag in self.tags if any(own <= self._terms(tag) for own in wanted)}


def stops_for(engine: recoskq.Engine, keywords: str | list[str]) -> dict[str, str]:
    """The place of each keyword. This town has one place of a kind, so only the first of a count is looked at."""
    try:
        query = engine.parse(keywords).to_dict()
        # Whether a trip fits would depend on the time of day at which this is run.
        query.update(depart=None, until=None)
        matches = engine.search(**query, lat=48, lon=11).matches
    except recoskq.QueryError:
        return {}
    return {match.keyword: match.place.id for match in sorted(matches, key=lambda match: match.similarity)}


def is_understood(town: Town, sentence: Sentence, stops: set[str]) -> bool:
    wishes: list[set[str]] = []
    for piece in sentence.pieces:
        if piece.role == "w" or (piece.role == "or" and not wishes):
            wishes.append(set())
        if piece.role in ("w", "or"):
            wishes[-1] |= town.right_for(piece.value.split(","))
    refused = [piece.value.split(",")[0] for piece in sentence.pieces if piece.role == "no"]
    is_covered = all(wish & stops for wish in wishes) and stops <= set().union(*wishes)
    return is_covered and len(stops) <= len(wishes) and stops.isdisjoint(town.right_for(refused, related=False))


def report_sentences(town: Town, engine: recoskq.Engine, sentences: list[Sentence], errors: bool) -> None:
    results, times = defaultdict(list), []
    for sentence in sentences:
        start = time.perf_counter()
        stops = stops_for(engine, sentence.text)
        times.append(1000 * (time.perf_counter() - start))
        is_right = is_understood(town, sentence, set(stops.values()))
        wishes = sum(piece.role == "w" for piece in sentence.pieces)
        traits = {_TRAITS[piece.role] for piece in sentence.pieces if piece.role in _TRAITS} or {"only wishes"}
        groups = ["English"] if sentence.language == "en" else ["other languages", f"in {sentence.language}"]
        for group in (*groups, *(f"with {trait}" for trait in traits), f"wishes: {min(wishes, 3)}{'+' * (wishes > 2)}"):
            results[group].append(is_right)
        if errors and not is_right:
            print(
                "".join(
                    f"[{each.text}|{each.role}:{each.value}]" if each.role else each.text for each in sentence.pieces
                ),
                "=>",
                stops,
            )
    print_row("Sentences", "Count", "Right", header=True)
    for group, own in sorted(results.items()):
        print_row(group, len(own), f"{statistics.mean(own):.2f}")
    print(f"\nA new sentence takes a median of {statistics.median(times):.1f} ms, search included.")


def report_phrases(
    town: Town, engine: recoskq.Engine, sets: dict[str, list[Phrase]], given: argparse.Namespace
) -> None:
    shuffled = random.Random(1).sample(town.tags, len(town.tags))
    shares = [] if given.no_recall else [shuffled[first::4] for first in range(4)]
    quarters = [(set(tags), town.engine(tags, given.similarity)) for tags in shares]
    print_row("Phrases", "Count", "Top-1", "Recall of the best kind", "Of any", "Refusal", "Median ms", header=True)
    for title, phrases in sets.items():
        (firsts, of_best, of_any, refused), times = (list[bool]() for _ in range(4)), []
        for phrase in phrases:
            right, best = town.right_for(phrase.kinds), town.right_for(phrase.kinds[:1])
            start = time.perf_counter()
            stops = set(stops_for(engine, [phrase.text]).values())
            times.append(1000 * (time.perf_counter() - start))
            firsts.append(bool(stops & right) if right else not stops)
            if given.errors and not firsts[-1]:
                print(phrase.text, phrase.kinds, "=>", stops)
            for present, partial in quarters if right else ():
                stops = set(stops_for(partial, [phrase.text]).values())
                of_best += [bool(stops & right)] * bool(best & present)
                (of_any if right & present else refused).append(bool(stops & right) if right & present else not stops)
        means = [f"{statistics.mean(own):.2f}" if own else "" for own in (firsts, of_best, of_any, refused)]
        print_row(title, len(phrases), *means, f"{statistics.median(times):.1f}")


def search_phrases(town: Town, file: Path) -> list[Phrase]:
    """The paraphrases of a list with the columns phrase, lang, tags and kind, such as Nominatim's special phrases."""
    ontology = load_ontology(TOURISM)
    by_tag = {tag: name for name, concept in town.concepts.items() for tag in ontology.notations(concept)}
    with file.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["kind"] == "paraphrase"]
    phrases = [
        Phrase(
            row["phrase"],
            row["lang"],
            tuple(by_tag[tag] for tag in row["tags"].replace(";", " ").split() if tag in by_tag),
        )
        for row in rows
    ]
    return [phrase for phrase in phrases if phrase.kinds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--no-recall", action="store_true", help="measure only the first answers, which is quicker")
    parser.add_argument("--similarity", default="hybrid")
    parser.add_argument("--search-phrases", type=Path)
    parser.add_argument(
        "--training", type=Path, help="the training data; phrases that stand in it are then reported apart"
    )
    given, town = parser.parse_args(), Town()
    engine = town.engine(town.tags, given.similarity)
    stops_for(engine, "a snug nook, to load the model")
    report_sentences(town, engine, list(read_sentences(given.folder / "sentences.tsv", town.concepts)), given.errors)
    seen, sets = set[str](), defaultdict(list)
    if given.training:
        from recoskq_models.training.corpus import Corpus
        from recoskq_models.training.kinds import Kinds

        seen = {recoskq.fold(phrase.text) for phrase in Corpus(given.training, Kinds(), random.Random(0)).phrases}
    phrases = [(None, each) for each in read_phrases(given.folder / "phrases.tsv", town.concepts)]
    others = (
        [("search phrases", each) for each in search_phrases(town, given.search_phrases)]
        if given.search_phrases
        else []
    )
    for source, phrase in (*phrases, *others):
        title = source or (
            "nonsense" if not phrase.kinds else "English" if phrase.language == "en" else "other languages"
        )
        sets[title + (", seen in training" if recoskq.fold(phrase.text) in seen else "")].append(phrase)
    report_phrases(town, engine, dict(sorted(sets.items())), given)


if __name__ == "__main__":
    main()
