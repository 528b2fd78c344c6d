"""Which RDF statements make concepts, edges and labels, in OWL, RDFS and SKOS."""

from collections import defaultdict
from collections.abc import Iterator

from rdflib import OWL, RDF, RDFS, SKOS, XSD, Literal, Namespace, URIRef
from rdflib.term import Node

from recoskq_taxonomies.concept_outline import ALTERNATIVE, HIDDEN, PREFERRED, Entry, Outline
from recoskq_taxonomies.rdf_syntax import Statements

_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_BUILT_IN = tuple(map(str, (OWL, RDF, RDFS, SKOS, XSD, _SKOS_XL)))
_CONCEPT_TYPES = {OWL.Class, RDFS.Class, SKOS.Concept}

# Among labels of one rank and language, the first here names the concept.
_LABELS = {
    SKOS.prefLabel: PREFERRED,
    _SKOS_XL.prefLabel: PREFERRED,
    RDFS.label: PREFERRED,
    SKOS.altLabel: ALTERNATIVE,
    _SKOS_XL.altLabel: ALTERNATIVE,
    SKOS.hiddenLabel: HIDDEN,
    _SKOS_XL.hiddenLabel: HIDDEN,
}


def outline_of(statements: Statements) -> Outline:
    outline: Outline = defaultdict(Entry)
    _add_classes(outline, statements)
    _add_definitions(outline, statements)
    _add_individuals(outline, statements)
    _add_links(outline, statements)
    _add_labels(outline, statements)
    return outline


def _is_named(node: Node) -> bool:
    """Whether it can be a concept: it has an IRI, outside the vocabularies that ontologies are written in."""
    return isinstance(node, URIRef) and not str(node).startswith(_BUILT_IN)


def _add_edge(outline: Outline, child: Node, parent: Node) -> None:
    for node in filter(_is_named, (child, parent)):
        outline.setdefault(str(node), Entry())
    if _is_named(child) and _is_named(parent):
        outline[str(child)].parents.add(str(parent))


def _add_classes(outline: Outline, statements: Statements) -> None:
    pairs = statements.pairs
    declared = [subject for subject, kind in pairs[RDF.type] if kind in _CONCEPT_TYPES]
    declared += [top for top, _ in pairs[SKOS.topConceptOf]] + [top for _, top in pairs[SKOS.hasTopConcept]]
    outline.update((str(node), Entry()) for node in declared if _is_named(node))
    for child, parent in pairs[RDFS.subClassOf] + pairs[SKOS.broader] + [pair[::-1] for pair in pairs[SKOS.narrower]]:
        _add_edge(outline, child, parent)
    # Editors also write out every ancestor, and those short cuts would shorten the paths.
    placed = {iri for iri, entry in outline.items() if entry.parents}
    for child, parent in pairs[SKOS.broaderTransitive] + [pair[::-1] for pair in pairs[SKOS.narrowerTransitive]]:
        if str(child) not in placed:
            _add_edge(outline, child, parent)
    for one, other in pairs[OWL.equivalentClass]:
        if _is_named(one) and _is_named(other):
            outline[str(one)].equivalents.add(str(other))
            outline[str(other)].equivalents.add(str(one))


def _add_definitions(outline: Outline, statements: Statements) -> None:
    """A class lies below the named members of an intersection, and above those of a union that it equals."""
    pairs = statements.pairs
    firsts, rests = dict(pairs[RDF.first]), dict(pairs[RDF.rest])

    def members(expression: Node, lists: dict[Node, Node]) -> Iterator[Node]:
        cells, seen = [lists.get(expression)], set()
        for cell in cells:
            if cell in firsts and cell not in seen:
                seen.add(cell)
                member = firsts[cell]
                cells += [rests.get(cell), None if _is_named(member) else lists.get(member)]
                yield member

    intersections, unions = dict(pairs[OWL.intersectionOf]), dict(pairs[OWL.unionOf])
    equal = pairs[OWL.equivalentClass] + [pair[::-1] for pair in pairs[OWL.equivalentClass]]
    # OWL 1 puts the list on the named class itself.
    own = [(node, node) for node in (*intersections, *unions)]
    for named, expression in equal + own + pairs[RDFS.subClassOf]:
        if _is_named(named) and (named == expression or not _is_named(expression)):
            outline.setdefault(str(named), Entry())
            for member in members(expression, intersections):
                _add_edge(outline, named, member)
    for named, expression in equal + own:
        if _is_named(named) and (named == expression or not _is_named(expression)):
            for member in members(expression, unions):
                _add_edge(outline, member, named)


def _add_individuals(outline: Outline, statements: Statements) -> None:
    """An individual lies below its classes. A thing that is already a concept keeps its parents."""
    types, classes = statements.pairs[RDF.type], set(outline)
    declared = {subject for subject, kind in types if kind == OWL.NamedIndividual}
    # Protégé declares as an individual any property that is given a value.
    declared -= {subject for subject, kind in types if kind != OWL.NamedIndividual and str(kind).endswith("Property")}
    for subject, kind in types:
        if _is_named(subject) and str(subject) not in classes and (subject in declared or str(kind) in classes):
            _add_edge(outline, subject, kind)
            outline[str(subject)].is_individual = True


def _add_links(outline: Outline, statements: Statements) -> None:
    pairs = statements.pairs
    for pair in pairs[OWL.sameAs] + pairs[SKOS.exactMatch]:
        for one, other in (pair, pair[::-1]):
            if (entry := outline.get(str(one))) and _is_named(other):
                (entry.equivalents if str(other) in outline else entry.aliases).add(str(other))
    for subject, other in pairs[SKOS.related]:
        if entry := outline.get(str(subject)):
            entry.related.add(str(other))


def _add_labels(outline: Outline, statements: Statements) -> None:
    pairs = statements.pairs
    forms = dict(pairs[_SKOS_XL.literalForm])
    for predicate, rank in _LABELS.items():
        # Sorted, so that every syntax of one ontology gives the same names.
        for subject, value in sorted(pairs[predicate], key=lambda pair: str(forms.get(pair[1], pair[1]))):
            label, entry = forms.get(value, value), outline.get(str(subject))
            if entry and isinstance(label, Literal) and label.strip():
                entry.labels.append((" ".join(label.split()), (label.language or "").lower(), rank))
    for subject, notation in pairs[SKOS.notation]:
        if entry := outline.get(str(subject)):
            entry.notations.add(str(notation).strip())
