"""Names and search terms of OpenStreetMap tags, from the iD editor's tagging schema."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recoskq_ontologies.outline import Phrase, Source

LANGUAGES = ("en", "es", "fr", "de")

# A preset with two tags is a kind only if its second tag has one of these keys.
# "Greek restaurant" needs none: `hybrid` puts a cuisine and a kind together itself.
_DETAILS = {"religion", "museum", "castle_type", "memorial", "zoo", "vending", "clothes", "healthcare:speciality"}

# Presets that describe one of these tags, whatever the other is: a "Tennis Court" is where `sport=tennis` is.
_FACETS = {"sport", "artwork_type"}

# The schema names these for mappers ("Cathedral Building"), and their values mislead by themselves ("board").
_OWN_WORDS_ONLY = {"building", "information", "changing_table"}

_FIELDS = {"cuisine": "cuisine", "sport": "sport"}


class Schema:
    def __init__(self, package: Path) -> None:
        def load(name: str) -> Any:
            return json.loads((package / name).read_text(encoding="utf-8"))

        self.version: str = load("package.json")["version"]
        self._presets = load("dist/presets.json")
        self._texts = {code: load(f"dist/translations/{code}.json")[code]["presets"] for code in LANGUAGES}
        self._by_tag: dict[str, list[str]] = defaultdict(list)
        self._kinds = []
        for id_, preset in self._presets.items():
            first = id_.partition("/")[0]
            tags = sorted(preset["tags"].items(), key=lambda tag: tag[0] != first)
            if not 1 <= len(tags) <= 2 or any(value in ("*", "yes", "vacant") for _, value in tags):
                continue
            if len(tags) == 2 and tags[1][0] not in _DETAILS | _FACETS:
                continue
            tag = "+".join(f"{key}={value}" for key, value in (tags[1:] if tags[-1][0] in _FACETS else tags) or tags)
            self._by_tag[tag].append(id_)
            if preset.get("searchable", True):
                self._kinds.append(tag)

    def kinds(self) -> list[str]:
        """The tags that have a preset, single ones first."""
        return sorted(set(self._kinds), key=lambda tag: ("+" in tag, tag))

    def phrases(self, tag: str) -> Iterator[Phrase]:
        key, _, value = tag.partition("=")
        if key in _OWN_WORDS_ONLY:
            return
        for language, texts in self._texts.items():
            option = texts["fields"].get(_FIELDS.get(key), {}).get("options", {}).get(value)
            if key.startswith("diet:"):
                option = texts["fields"]["diet_multi"]["options"].get(key.removeprefix("diet:"))
            if isinstance(option, str):
                yield from _split(option, language, Source.NAME)
            for id_ in self._by_tag.get(tag, ()):
                # A name in braces stands for another preset's texts.
                borrowed = self._presets[id_].get("name", "").strip("{}")
                entry = texts["presets"].get(id_) or texts["presets"].get(borrowed, {})
                yield from _split(entry.get("name", ""), language, Source.NAME)
                yield from _split(entry.get("aliases", ""), language, Source.ALIAS)
                yield from _split(entry.get("terms", ""), language, Source.TERM)
        if re.fullmatch(r"[\w-]+", value) and value not in ("yes", "only"):
            yield Phrase(value.replace("_", " "), "en", Source.VALUE)


def _split(texts: str, language: str, source: Source) -> Iterator[Phrase]:
    """One phrase for each alternative of "Gym / Fitness Center", less any remark in brackets."""
    for text in re.split(r"[,;\n]| / ", re.sub(r"\s*\(.*?\)|<.*?>", "", texts)):
        if text := text.strip():
            # German capitalises its nouns. Elsewhere, capitals only mark a title.
            yield Phrase(text if language == "de" else text.lower(), language, source)
