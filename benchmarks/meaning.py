"""How well each similarity gets from a phrase to a kind of place, on phrases that the ontology has not seen.

    python benchmarks/meaning.py SCHEMA [--phrases FILE.tsv] [--seed 1] [--similarities hybrid embedding ...]

SCHEMA is the unpacked tagging schema (see recoskq_ontologies/make_tourism.py). A seeded tenth of its aliases and
search terms that belong to one kind alone is held out. FILE.tsv adds phrases from elsewhere, in the columns phrase,
lang, tags and kind; its paraphrases are used. The ontology is made again without any of those phrases, whatever their
source. The data has one place for each tag.

- top-1 and MRR: the rank of a right tag among all. Ties count by their expected value.
- With a quarter of the tags present: recall is how often a phrase of a present kind accepts it, and refusal how often
  a phrase of an absent kind, or nonsense, accepts nothing.
"""

import argparse
import csv
import random
import statistics
import string
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

import recoskq
from recoskq.matching.matcher import Matcher
from recoskq_hybrid.similarity import Hybrid
from recoskq_ontologies.make_tourism import gather, turtle
from recoskq_ontologies.outline import Source
from recoskq_ontologies.tagging_schema import Schema

KEYS = ("amenity", "shop", "tourism", "leisure", "historic", "craft", "healthcare", "natural")
Cases = list[tuple[str, set[str]]]


def held_out(schema: Schema, seed: int) -> tuple[list[str], dict[str, Cases]]:
    """One tag for each kind, and the held-out phrases by language."""
    concepts = gather(schema).values()
    owners = defaultdict(set)
    for concept in concepts:
        for text, language, _ in concept.phrases:
            owners[recoskq.fold(text), language].add(concept.key)
    kinds = [each for each in concepts if each.key.partition("=")[0] in KEYS and not set("+*") & set(each.key)]
    cases: dict[str, Cases] = defaultdict(list)
    for kind in kinds:
        names = {recoskq.fold(text) for text, _, source in kind.phrases if source in (Source.NAME, Source.VALUE)}
        for text, language in sorted({phrase[:2] for phrase in kind.phrases if phrase.source != Source.WRITTEN}):
            folded = recoskq.fold(text)
            drawn = random.Random(f"{seed} {folded}").random() < 0.1
            if drawn and folded not in names and len(owners[folded, language]) == 1:
                cases[f"held out, {language}"].append((text, set(kind.tags)))
    return [kind.key for kind in kinds], dict(sorted(cases.items()))


def paraphrases(file: Path, schema: Schema) -> Cases:
    same = {tag: concept.tags for concept in gather(schema).values() for tag in concept.tags}
    with file.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["kind"] == "paraphrase"]
    tags = (row["tags"].replace(";", " ").replace("|", " ").replace(",", " ").split() for row in rows)
    return [
        (row["phrase"], {other for tag in right for other in same.get(tag, [tag])})
        for row, right in zip(rows, tags, strict=True)
    ]


def matcher(similarity: Any, tags: list[str]) -> Matcher:
    places = recoskq.Places([(0, 0)] * len(tags), [[tag] for tag in tags])
    return Matcher(similarity, "under test", places)


def ranking(scorer: Matcher, tags: list[str], cases: Cases) -> tuple[float, float]:
    firsts, reciprocals = [], []
    for phrase, right in cases:
        scores = 1 - scorer.gaps(phrase)
        is_right = np.array([tag in right for tag in tags])
        best = scores[is_right].max()
        above, tied = int((scores > best).sum()), int(((scores == best) & ~is_right).sum())
        firsts.append((above == 0) / (tied + 1) if best else 0.0)
        reciprocals.append(statistics.mean(1 / (above + rank + 1) for rank in range(tied + 1)) if best else 0.0)
    return statistics.mean(firsts), statistics.mean(reciprocals)


def refusing(quarters: list[tuple[Matcher, list[str]]], cases: Cases) -> tuple[float, float]:
    found, refused = [], []
    for scorer, tags in quarters:
        for phrase, right in cases:
            accepted = {tags[each.term] for each in scorer.meaning(phrase, None).accepted}
            found.append(bool(accepted & right)) if right.intersection(tags) else refused.append(not accepted)
    return statistics.mean(found), statistics.mean(refused)


def report(name: str, similarity: Any, tags: list[str], sets: dict[str, Cases], seed: int) -> None:
    rng = random.Random(seed)
    shuffled, whole = rng.sample(tags, len(tags)), matcher(similarity, tags)
    quarters = [(matcher(similarity, shuffled[start::4]), shuffled[start::4]) for start in range(4)]
    for title, cases in sets.items():
        figures = (*ranking(whole, tags, cases), *refusing(quarters, cases))
        print(f"{name:<12}{title:<16}{len(cases):>8}", *(f"{figure:>8.2f}" for figure in figures), flush=True)
    nonsense = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 10))) for _ in range(400)]
    start = time.perf_counter()
    refused = statistics.mean(
        not quarters[row % 4][0].meaning(word, None).accepted for row, word in enumerate(nonsense)
    )
    each = 1000 * (time.perf_counter() - start) / len(nonsense)
    print(f"{name:<12}{'nonsense':<16}{len(nonsense):>8}{refused:>36.3f}   {each:.1f} ms each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("schema", type=lambda folder: Schema(Path(folder)))
    parser.add_argument("--phrases", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--similarities", nargs="+", default=["exact", "wordnet", "ontology", "embedding", "hybrid"])
    arguments = parser.parse_args()
    tags, sets = held_out(arguments.schema, arguments.seed)
    if arguments.phrases:
        sets["paraphrases"] = cases = paraphrases(arguments.phrases, arguments.schema)
        tags += sorted({min(right) for _, right in cases if not right.intersection(tags)})
    unseen = {recoskq.fold(phrase) for cases in sets.values() for phrase, _ in cases}
    parts = recoskq.Registry()
    print(f"{len(tags)} tags\n{'':<28} phrases    top-1      MRR   recall  refusal")
    with tempfile.TemporaryDirectory() as folder:
        ontology = Path(folder, "tourism.ttl")
        ontology.write_text(turtle(arguments.schema, lambda phrase: recoskq.fold(phrase.text) not in unseen), "utf-8")
        for spec in arguments.similarities:
            if spec == "hybrid":
                similarity = Hybrid(None, parts.create("similarity", "embedding").encoder, bundled=ontology)
            else:
                similarity = parts.create("similarity", f"ontology:file={ontology}" if spec == "ontology" else spec)
            report(spec.partition(":")[0], similarity, tags, sets, arguments.seed)
            if spec == "hybrid" and arguments.phrases:
                shipped = parts.create("similarity", spec)
                report("as shipped", shipped, tags, {"paraphrases": sets["paraphrases"]}, arguments.seed)


if __name__ == "__main__":
    main()
