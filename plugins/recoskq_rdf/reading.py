"""Which of a file's things are places."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from recoskq import DataError, Intake, Places, Report, fold, is_filler
from recoskq.toolkit import listed, quoted
from recoskq_rdf.describing import FORMAL, NAMES, Describer
from recoskq_rdf.positions import GEOMETRIES, LOCATIONS, PROPERTIES, Found, Locator
from recoskq_rdf.things import Thing, read_things

# Things of these classes describe the file or its vocabulary. A data set's "spatial" is the area that it covers.
_ABOUT_THE_FILE = re.compile(
    r"\w*(Class|Property|Ontology|Dataset|DataFeed|Catalog|Concept|ConceptScheme|Theme|Document|ItemList|WebPage)"
)


def read_rdf(source: str, planar: bool) -> Places:
    intake = Intake(source, planar=planar, unit="resource")
    report, file = intake.report, Path(os.path.abspath(os.path.expanduser(source)))  # noqa: PTH100
    things = read_things(file, report)
    _link_locations(things)
    venues = {venue for thing in things for venue in _venues(thing)}
    things, locator = [thing for thing in things if _may_be_a_place(thing, thing in venues)], Locator(planar)
    results = {thing: locator.find(thing) for thing in things}
    found = {thing: result for thing, result in results.items() if isinstance(result, Found)}
    places, describer = list(found), Describer(list(found))
    for thing in _unplaced(things, results):
        report.skip(str(results[thing] or "no position"), _shown(thing))
    if not places:
        advice = "A place needs a latitude and longitude (schema.org or WGS84), or a GeoSPARQL geometry."
        raise DataError(" ".join([f"{quoted(source)} has no places.", advice, *report.losses()]))
    names, terms = list(map(describer.name, places)), list(map(describer.terms, places))
    if not any(terms):
        describer.used["terms"], report.guessed = describer.used["name"], True
    name_words = [[] if own else _words(name or "") for own, name in zip(terms, names, strict=True)]
    _record(report, found, describer)
    intake.add(
        [each.position[:: -1 if planar else 1] for each in found.values()],
        [own or words for own, words in zip(terms, name_words, strict=True)],
        ids=[place.iri or f"_:{n}" for n, place in enumerate(places, 1)] if any(p.iri for p in places) else None,
        names=names,
        attributes=list(map(describer.attributes, places, names)),
        name_words=name_words,
    )
    return intake.finish(credit="DATAtourisme" if describer.is_datatourisme else None)


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"\w{3,}", name) if not is_filler(word)]


def _link_locations(things: Sequence[Thing]) -> None:
    """A blank node with nothing but a position locates the thing that has it, whatever the property is called."""
    for thing in things:
        for name in sorted(thing.links.keys() - PROPERTIES):
            node, *others = thing.links[name]
            is_bare = not (others or node.iri or node.kinds - FORMAL or node.said(*NAMES))
            if is_bare and not PROPERTIES.isdisjoint(node.texts):
                node.referrers.add("location")
                if PROPERTIES.isdisjoint(thing.links.keys() - {"address"}):
                    thing.links["location"] = {node: None}


def _venues(thing: Thing) -> list[Thing]:
    """Its locations that have names of their own."""
    named = [other for other in thing.linked(*LOCATIONS) if other.said(*NAMES) and "address" not in other.referrers]
    return [other for other in named if _names(other).isdisjoint(_names(thing))]


def _names(thing: Thing) -> set[str]:
    return {fold(text.words) for text in thing.said(*NAMES)}


def _may_be_a_place(thing: Thing, is_venue: bool) -> bool:
    """Another thing's geometry is no place. Nor is its location, unless that has a name or a kind of its own."""
    if not (thing.texts or thing.links) or not thing.referrers.isdisjoint(GEOMETRIES):
        return False
    kinds = thing.kinds
    if kinds and all(_ABOUT_THE_FILE.fullmatch(kind) for kind in kinds):
        return False
    return is_venue or thing.referrers.isdisjoint(LOCATIONS) or bool(kinds - FORMAL and thing.said(*NAMES))


def _unplaced(things: Sequence[Thing], results: dict[Thing, Found | str | None]) -> Iterator[Thing]:
    """Those that have a faulty position, or the class of a place, or a name and no other role in the file."""
    kinds = {kind for thing in things if isinstance(results[thing], Found) for kind in thing.kinds}
    kinds -= {"Thing", "Resource", "NamedIndividual"}
    for thing in things:
        if isinstance(results[thing], Found):
            continue
        if results[thing] or thing.kinds & kinds or (not thing.referrers and thing.kinds and thing.said(*NAMES)):
            yield thing


def _record(report: Report, found: dict[Thing, Found], describer: Describer) -> None:
    report.columns["position"] = sorted({each.path for each in found.values()})
    report.columns |= {role: list(properties) for role, properties in describer.used.items() if properties}
    if several := [_shown(thing) for thing, each in found.items() if each.several]:
        report.notes.append(f"of several positions, the southernmost is used for {listed(several, 5)}.")
    guests = [thing for thing, each in found.items() if each.path.startswith(LOCATIONS) and _venues(thing)]
    if shown := [_shown(thing) for thing in guests if not any(kind.endswith("Event") for kind in thing.kinds)]:
        report.notes.append(f"with no position of its own, that of its location is used for {listed(shown, 5)}.")


def _shown(thing: Thing) -> str:
    names = thing.said(*NAMES)
    return thing.iri or (quoted(names[0].words) if names else f"an unnamed {min(thing.kinds, default='node')}")
