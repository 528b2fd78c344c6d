"""A place's terms, names and attributes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from recoskq import Label, fold
from recoskq.toolkit import is_description
from recoskq_rdf import positions
from recoskq_rdf.hours import opening_hours
from recoskq_rdf.things import CLASS, Text, Thing, short

NAMES = ("name", "prefLabel", "label", "title", "legalName", "fn")

# These classes say only that a thing is somewhere.
FORMAL = {
    *"Thing Resource NamedIndividual SpatialThing SpatialObject Feature Location Place PostalAddress Address".split(),
    *"GeoCoordinates GeoShape GeoCircle Geometry Point LineString Polygon MultiPolygon".split(),
}

_THEMES = {
    # schema.org
    *"additionalType category keywords servesCuisine touristType amenityFeature genre sport".split(),
    # DATAtourisme
    *"hasTheme hasArchitecturalStyle hasNeighborhood hasLocomotionWay hasTourType hasFeature features".split(),
    *"providesCuisineOfType providesFoodProduct isEquippedWith hasClientTarget isDedicatedTo".split(),
    # Dublin Core, DCAT, GeoNames and Wikidata
    *"type subject theme keyword hasCategory featureCode P31".split(),
}
# Whatever leads to one of these is a theme too.
_THEME_CLASS = re.compile(r"Concept|DefinedTerm|\w*(Theme|Category)")
_ATTRIBUTES = {"openingHours": "opening_hours"}
# These lead to a town that is a thing with a name, and not a text.
_TOWNS = "hasAddressCity", "addressLocality", "city", "locationCity"
_USED = {*NAMES, "alternateName", "altLabel", *_THEMES, *positions.PROPERTIES}
_FALSE = {"false", "0", "no"}


class Describer:
    """`used` collects the properties that gave terms and names."""

    def __init__(self, places: Sequence[Thing]) -> None:
        self.used: dict[str, dict[str, None]] = {"name": {}, "terms": {}}
        self._frequency = Counter(kind for place in places for kind in place.linked(CLASS))
        self.is_datatourisme = any("datatourisme" in kind.iri for kind in self._frequency)
        # The data's own language is the one with the most names. The others are translations.
        counts = Counter(each for place in places for each in {text.language for text in place.said(*NAMES)})
        usual = "fr" if self.is_datatourisme else "en"
        order = sorted(counts, key=lambda language: (language != "", -counts[language], language != usual, language))
        self._ranks = {language: rank for rank, language in enumerate(order)}
        self._words: dict[Thing, list[str]] = {}

    def terms(self, place: Thing) -> list[str]:
        """Its classes, the rarest first, and then its themes."""
        kinds = sorted(place.linked(CLASS), key=lambda kind: (self._frequency[kind], kind.iri))
        found = {"rdf:type": [term for kind in kinds if short(kind.iri) not in FORMAL for term in _class_terms(kind)]}
        found |= {name: sorted(_themes_in(place, name)) for name in place.texts.keys() & _THEMES}
        for name in place.links.keys() - {CLASS}:
            themes = [other for other in place.links[name] if name in _THEMES or _is_theme(other)]
            terms = [term for each in sorted(map(self._terms, themes)) for term in each]
            found[name] = found.get(name, []) + terms
        order = sorted(filter(found.__getitem__, found), key=lambda name: (name != "rdf:type", name))
        self.used["terms"] |= dict.fromkeys(order)
        return list(dict.fromkeys(term for name in order for term in found[name]))

    def _terms(self, theme: Thing) -> list[str]:
        """Its labels in every language, which an ontology may lack, and its IRI, unless that only repeats one."""
        if theme not in self._words:
            if any(text.words.lower() in _FALSE for text in theme.said("value")) or any(
                short(value.iri) == "False" for value in theme.linked("value")
            ):
                return []
            # DATAtourisme puts a node between a place and its amenity.
            themes = list(theme.linked("features")) or [theme]
            labels = [label for each in themes for label in _labels(each)]
            self._words[theme] = labels + [e.iri for e in themes if e.iri and _read(e.iri) not in map(fold, labels)]
        return self._words[theme]

    def name(self, place: Thing) -> str | None:
        source = next((name for name in NAMES if place.said(name)), None)
        if source is None:
            return None
        self.used["name"][source] = None
        return self._preferred(place.said(source))[0]

    def attributes(self, place: Thing, name: str | None) -> dict[str, str]:
        """Its other names, and its own and its address's plain values."""
        vias = (place, *place.linked("isLocatedAt", "location"))
        sources = [*(other for via in vias for other in via.linked("address", "hasAddress")), place]
        values = {
            _ATTRIBUTES.get(key, key): self._preferred(each.said(key))
            for each in sources
            for key in each.texts.keys() - _USED
        }
        towns = [name for each in sources for town in each.linked(*_TOWNS) for name in town.said(*NAMES)]
        if towns:
            values.setdefault("addressLocality", self._preferred(towns)[:1])
        values["opening_hours"] = opening_hours(place, values.get("opening_hours", []))
        if not any(map(is_description, values)):
            values["description"] = self._description(place)
        names = [text for source in NAMES for text in place.said(source)]
        for words, language in names:
            if language:
                values.setdefault(f"name:{language}", [words])
        shown = {name, *(values[f"name:{language}"][0] for _, language in names if language)}
        aliases = [words for words, _ in names + place.said("alternateName") + place.said("altLabel")]
        values["alt_name"] = list(dict.fromkeys(words for words in aliases if words not in shown))
        return {key: ";".join(values[key]) for key in sorted(values) if values[key]}

    def _description(self, place: Thing) -> list[str]:
        """RDF's own property for one, or else the node that DATAtourisme keeps it in."""
        nodes = place.linked("hasDescription")
        found = [
            place.said("comment"),
            *(node.said(key) for key in ("description", "shortDescription") for node in nodes),
        ]
        return next((self._preferred(texts)[:1] for texts in found if texts), [])

    def _preferred(self, texts: list[Text]) -> list[str]:
        """Those in the best of their languages."""
        if len(texts) == 1:
            return [texts[0].words]
        best = min((text.language for text in texts), key=lambda each: (self._ranks.get(each, len(self._ranks)), each))
        return [text.words for text in texts if text.language == best]


def _labels(thing: Thing) -> list[str]:
    return [text.words for text in thing.said(*NAMES) + thing.said("altLabel")]


def _read(iri: str) -> str:
    return fold(Label.of(iri))


def _class_terms(kind: Thing) -> list[str]:
    """Its IRI, by which an ontology knows it, and any labels in the file that say more."""
    labels = [label for label in _labels(kind) if label != short(kind.iri) and fold(label) != _read(kind.iri)]
    return [kind.iri, *labels] if kind.iri else labels


def _is_theme(thing: Thing) -> bool:
    return any(map(_THEME_CLASS.fullmatch, thing.kinds))


def _themes_in(place: Thing, name: str) -> Iterator[str]:
    """One text may list several."""
    for words, _ in place.texts[name]:
        yield from [words] if "://" in words else filter(None, map(str.strip, re.split("[,;|]", words)))
