"""Turns openly licensed lists of map categories into phrases. models/README.md tells where to get each.

python -m recoskq_models.training.open_lists SCHEMA BRANDS COMAPS OUTPUT.tsv.gz
"""

import gzip
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recoskq_models.training.kinds import Kinds
from recoskq_models.training.markup import Phrase

# How often an entry is shown in training. A search term only hints at its kind: "coffee" is one of a restaurant's.
_NAME, _SEARCH_TERM, _BRAND = 1.0, 0.3, 0.2
_MOST_SHARED = 3

# Brands count as this language, and only those of these countries are taken, where the model's languages are spoken.
BRANDS = "zz"
_COUNTRIES = set("001 150 eu us gb ie es fr de at ch it pt br nl be fi se pl ru mx".split())
_BRAND_KEYS = ("amenity", "shop", "tourism", "leisure")

Entry = tuple[str, str, str | None, float]  # the text, its language, its kind and its weight


def _json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def _schema(package: Path, kinds: Kinds) -> Iterator[Entry]:
    presets = {id_: kinds.of_tags(preset["tags"]) for id_, preset in _json(package / "dist/presets.json").items()}
    for file in sorted((package / "dist/translations").glob("*.min.json")):
        code = file.name.partition(".")[0]
        texts, language = _json(file).get(code, {}).get("presets", {}), re.split("[-@]", code)[0]
        for id_, preset in texts.get("presets", {}).items():
            for field, weight in (("name", _NAME), ("aliases", _NAME), ("terms", _SEARCH_TERM)):
                given = preset.get(field, [])
                for text in re.split(r"[,\n،、]| / ", given if isinstance(given, str) else ",".join(given)):
                    yield text, language, presets.get(id_), weight
        for key in ("cuisine", "sport"):
            for value, text in texts.get("fields", {}).get(key, {}).get("options", {}).items():
                yield (
                    text if isinstance(text, str) else text.get("title", ""),
                    language,
                    kinds.of_tags({key: value}),
                    _NAME,
                )


def _comaps(folder: Path, kinds: Kinds) -> Iterator[Entry]:
    """A block is a line of types, such as `amenity-pharmacy`, and then a line of words for each language."""
    for name in ("categories.txt", "categories_cuisines.txt"):
        text = re.sub("(?m)^#.*\n", "", (folder / name).read_text(encoding="utf-8"))
        for title, *lines in filter(None, map(str.splitlines, re.split(r"\n\s*\n", text))):
            key, _, value = title.partition("|")[0].partition("-")
            kind = kinds.of_tags({key: value})
            for language, _, words in (line.partition(":") for line in lines):
                for word in words.split("|"):
                    yield "" if "U+" in word else re.sub(r"^\d", "", word), language.partition("-")[0], kind, _NAME


def _overture(kinds: Kinds) -> Iterator[Entry]:
    from overturetoosm.resources import places_tags

    return ((name.replace("_", " "), "en", kinds.of_tags(tags), _NAME) for name, tags in places_tags.items())


def _brands(package: Path, kinds: Kinds) -> Iterator[Entry]:
    for path, listing in _json(package / "dist/json/nsi.min.json")["nsi"].items():
        tree, key, value = path.split("/")
        for item in listing["items"] if tree == "brands" and key in _BRAND_KEYS else ():
            countries = {each for each in item["locationSet"].get("include", ()) if isinstance(each, str)}
            if countries & _COUNTRIES and "brand:wikidata" in item["tags"]:
                weight = _NAME if len(countries) > 3 or "001" in countries else _BRAND
                yield item["tags"].get("name", ""), BRANDS, kinds.of_tags({key: value, **item["tags"]}), weight


def read_open_lists(file: Path) -> Iterator[Phrase]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for kind, language, weight, text in (line.rstrip("\n").split("\t") for line in lines):
            yield Phrase(text, language, (kind,), float(weight))


def main(schema: Path, brands: Path, comaps: Path, output: Path) -> None:
    kinds, weights = Kinds(), dict[tuple[str, str, str], float]()
    for source in (_schema(schema, kinds), _comaps(comaps, kinds), _overture(kinds), _brands(brands, kinds)):
        for given, language, kind, weight in source:
            text = " ".join(re.sub(r"\(.*?\)", " ", given).lower().split())
            if kind and 1 < len(text) <= 50 and not re.search("[<>{}]", text):
                weights[kind, language, text] = max(weight, weights.get((kind, language, text), 0.0))
    # The schema gives every cuisine the search terms of a restaurant, and those say nothing about the cuisine.
    sharing = Counter((language, text) for _, language, text in weights)
    weights = {
        key: weight for key, weight in weights.items() if weight != _SEARCH_TERM or sharing[key[1:]] <= _MOST_SHARED
    }
    lines = (f"{kind}\t{language}\t{weight}\t{text}\n" for (kind, language, text), weight in sorted(weights.items()))
    output.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
