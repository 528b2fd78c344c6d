import json
import socket
import urllib.request

import pytest
import rdflib

import recoskq
import recoskq.testing
from conftest import EXAMPLES, planar_engine, python
from recoskq_taxonomies import make_ontology
from recoskq_taxonomies.loading import load_ontology

LEISURE = EXAMPLES / "leisure.ttl"
PREFIXES = "@prefix : <http://example.org/o#> .\n" + "".join(
    f"@prefix {name}: <{iri}> .\n"
    for name, iri in {
        "rdf": rdflib.RDF,
        "owl": rdflib.OWL,
        "rdfs": rdflib.RDFS,
        "skos": rdflib.SKOS,
        "xl": "http://www.w3.org/2008/05/skos-xl#",
    }.items()
)


class TestOntology(recoskq.testing.SimilarityKit):
    part = "ontology"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache of ontologies, and no network."""

    def refuse(*arguments, **options):
        pytest.fail("Loading reached for the network.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(urllib.request.OpenerDirector, "open", refuse)
    folder = tmp_path / "cache"
    folder.mkdir()
    monkeypatch.setattr(recoskq.toolkit, "cache_folder", lambda name: folder)
    return folder


@pytest.fixture
def write(tmp_path):
    def write(text, name="file.owl", encoding="utf-8"):
        (tmp_path / name).write_bytes((PREFIXES + text if name.endswith(".ttl") else text).encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def turtle(write):
    return lambda text: load_ontology(write(text, "file.ttl"))


def tree(ontology):
    """Each concept's name, with the names of its parents other than the root."""
    return {
        ontology.name(concept): {ontology.name(parent) for parent in ontology.taxonomy.parents(concept) if parent}
        for concept in range(1, len(ontology.taxonomy))
    }


def names(ontology, concepts):
    return sorted(map(ontology.name, concepts))


@pytest.mark.parametrize(
    ("syntax", "encoding"),
    [("turtle", "utf-8-sig"), ("nt", "utf-8"), ("xml", "utf-8"), ("pretty-xml", "utf-16"), ("json-ld", "utf-8-sig")],
)
def test_every_syntax_under_one_extension(write, syntax, encoding):
    text = rdflib.Graph().parse(LEISURE).serialize(format=syntax).replace('encoding="utf-8"', f'encoding="{encoding}"')
    ontology, original = load_ontology(write(text, encoding=encoding)), load_ontology(LEISURE)
    assert tree(ontology) == tree(original)
    assert tree(ontology)["dinner theatre"] == {"theatre", "restaurant"}
    assert list(ontology.spellings) == list(original.spellings)


OWL_XML = """<?xml version="1.0"?>
<!DOCTYPE Ontology [<!ENTITY o "http://example.org/o#">]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/o" ontologyIRI="http://example.org/o">
  <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
  <Import>http://example.org/far</Import>
  <Declaration><Class IRI="#Inn"/></Declaration>
  <SubClassOf><Class IRI="#Inn"/><Class IRI="&o;Lodging"/></SubClassOf>
  <ClassAssertion><Class IRI="#Inn"/><NamedIndividual IRI="#RedLion"/></ClassAssertion>
  <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Inn</IRI>
    <Literal xml:lang="en">bed &amp; board</Literal></AnnotationAssertion>
</Ontology>"""


def test_owl_xml(write):
    ontology = load_ontology(write(OWL_XML))
    assert tree(ontology) == {"lodging": set(), "bed & board": {"lodging"}, "red lion": {"bed & board"}}
    assert ontology.iris[ontology.of_term("Inn")[0]] == "http://example.org/o#Inn"
    assert ontology.skipped == ["the import http://example.org/far"]


def rdf_xml(entities, label):
    return f"""<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY o "http://example.org/o#">{entities}]>
    <rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:rdfs="{rdflib.RDFS}">
    <rdfs:Class rdf:about="&o;Inn"><rdfs:label>{label}</rdfs:label></rdfs:Class></rdf:RDF>"""


def test_entities_expand_but_open_no_file(write):
    other = write("elsewhere", "other.txt")
    ontology = load_ontology(write(rdf_xml(f'<!ENTITY a "inn"><!ENTITY b SYSTEM "{other.as_uri()}">', "&a;&b;")))
    assert (ontology.iris[1], ontology.name(1)) == ("http://example.org/o#Inn", "inn")


LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{level + 1} "{f"&a{level};" * 10}">' for level in range(10))
BAD_FILES = {
    "empty": ("", "has no classes"),
    "no concepts": ("<http://a/b> <http://a/c> 1 .", "has no classes"),
    "broken turtle": ("@prefix : <http://a/> .\n:a :b :c .\n:a b:c :d .", "as Turtle .line 3"),
    "manchester": ("Prefix: : <http://a/>\nOntology: <http://a/>\nClass: Inn", "cannot be read"),
    "functional": ("Prefix(:=<http://a/>)\nOntology(Declaration(Class(:Inn)))", "cannot be read"),
    "web page": ("<!DOCTYPE html><html><p>Not found</html>", "cannot be read"),
    "cut short": (OWL_XML[:500], "as OWL/XML"),
    "incomplete": (OWL_XML.replace('<Class IRI="&o;Lodging"/>', "<ObjectIntersectionOf/>"), "as OWL/XML"),
    "entities": (rdf_xml(LAUGHS, "&a10;"), "entities make it"),
    "nested json": ('{"a":' * 50_000, "(nested too deeply|Expecting value)"),
    "nested owl": (OWL_XML.replace("<Import>", "<a>" * 200), "nested over"),
    "remote context": ('{"@context": "http://localhost/c", "@type": "Class"}', "context http://localhost/c"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_told_how_to_export(write, case, capfd):
    text, message = BAD_FILES[case]
    with pytest.raises(recoskq.DataError, match=f"file.owl.*{message}.*Export the ontology as Turtle"):
        load_ontology(write(text))
    assert capfd.readouterr() == ("", "")


def test_a_missing_file(tmp_path):
    for path in (tmp_path / "none.ttl", tmp_path, "a\0b"):
        with pytest.raises(recoskq.DataError, match="no ontology file"):
            load_ontology(path)


def test_remote_contexts_are_skipped_and_named(write):
    inline = {
        "@import": "http://localhost/b",
        "Class": {"@id": str(rdflib.OWL.Class), "@context": "http://localhost/c"},
    }
    node = {"@id": "http://example.org/Inn", "@type": "Class"}
    document = {"@context": ["http://localhost/a", inline], "@id": "http://example.org/graph", "@graph": [node]}
    ontology = load_ontology(write(json.dumps(document)))
    assert tree(ontology) == {"inn": set()}
    assert sorted(ontology.skipped) == [f"the JSON-LD context http://localhost/{name}" for name in "abc"]


def test_owl_constructs(turtle):
    ontology = turtle("""
        :Inn rdfs:label "inn" ; owl:equivalentClass :Tavern ;
            rdfs:subClassOf owl:Thing, :Lodging, [ a owl:Restriction ] .
        :Tavern rdfs:subClassOf [ owl:intersectionOf ( :Bar [ owl:intersectionOf ( :Venue ) ] ) ] .
        :Lodging owl:equivalentClass [ owl:unionOf ( :Camp ) ] .
        :A rdfs:subClassOf :B . :B rdfs:subClassOf :A, :Camp .
        :Loop owl:intersectionOf _:cell . _:cell rdf:first :Bar ; rdf:rest _:cell .
        :RedLion a :Tavern . :serves a owl:ObjectProperty, owl:NamedIndividual .
    """)
    assert tree(ontology) == {
        **{name: set() for name in ("lodging", "bar", "venue")},
        "inn": {"lodging", "bar", "venue"},
        "camp": {"lodging"},
        "a": {"camp"},
        "loop": {"bar"},
        "red lion": {"inn"},
    }
    assert ontology.cycles == ["A, B"]
    assert ontology.of_keyword("tavern") == ontology.of_keyword("inn")


def test_skos(turtle):
    ontology = turtle("""
        :Kind a owl:Class .
        :c1 a skos:Concept, :Kind ; skos:prefLabel "Unterkunft"@de, "lodging"@en-GB ; skos:narrower :c2 .
        :c2 xl:prefLabel [ xl:literalForm "hotel"@en ] ; skos:altLabel "inn"@en ; skos:hiddenLabel "hotell" .
        :c3 skos:broader :c2 ; skos:broaderTransitive :c1 ; skos:prefLabel "motel" ; skos:related :c1 ;
            skos:notation "M.1" ; skos:exactMatch <http://example.org/other#Q5> .
    """)
    assert tree(ontology) == {"kind": set(), "lodging": set(), "hotel": {"lodging"}, "motel": {"hotel"}}
    (hotel,), (motel,) = ontology.of_term("hotel"), ontology.of_term("http://example.org/other#Q5")
    assert ontology.labels(hotel) == [("hotel", "en", 0), ("inn", "en", 1), ("hotell", "", 2)]
    assert ontology.labelled("inn") == [(hotel, "en", 1)]
    assert (ontology.notations(motel), names(ontology, ontology.related(motel))) == (["M.1"], ["lodging"])


WORDS = """
    :Shop1 rdfs:label "book shop" . :Book a owl:Class . :Shop1 a owl:Class .
    :Bar a owl:Class ; rdfs:label "pub" . :Law a owl:Class ; rdfs:label "Bar" ; skos:altLabel "pub" .
    :Roastery a owl:Class ; skos:notation "shop=pub" .
    :ArtMuseum a rdfs:Class ; rdfs:label "ArtMuseum", "Musée d’art"@fr .
"""


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("http://example.org/o#Law", ["Bar"]),
        ("https://elsewhere.org/ArtMuseum", ["art museum"]),
        ("schema:ArtMuseum", ["art museum"]),
        ("Bar", ["pub"]),
        ("pub", ["pub"]),
        ("musee d'art", ["art museum"]),
        ("shop=pub", ["roastery"]),
        ("amenity=pub", ["pub"]),
        ("shop=books", ["book shop"]),
        ("museum", []),
        ("Thing", []),
    ],
)
def test_how_a_term_finds_its_concept(turtle, term, expected):
    ontology = turtle(WORDS)
    assert names(ontology, ontology.of_term(term)) == expected


def test_a_keyword_also_finds_a_word_within_a_label(turtle):
    ontology = turtle(WORDS)
    found = {word: names(ontology, ontology.of_keyword(word)) for word in ("Museums", "book", "muse", "-")}
    assert found == {"Museums": ["art museum"], "book": ["book"], "muse": [], "-": []}


def test_local_imports(write, tmp_path):
    write(":Inn rdfs:subClassOf :Lodging . <> owl:imports <main.ttl> .", "relative.ttl")
    write(":Lodging rdfs:subClassOf :Place .", "beside.ttl")
    write(":Motel rdfs:subClassOf :Inn .", "my copy.ttl")
    write('<catalog><uri name="http://example.org/v2" uri="my%20copy.ttl"/></catalog>', "catalog-v001.xml")
    imports = "<relative.ttl>, <http://example.org/beside>, <http://example.org/v2>, <http://example.org/far/main>"
    ontology = load_ontology(write(f"<> owl:imports {imports} .", "main.ttl"))
    assert tree(ontology) == {"place": set(), "lodging": {"place"}, "inn": {"lodging"}, "motel": {"inn"}}
    assert ontology.skipped == ["the import http://example.org/far/main"]


def test_the_cache_follows_the_file_and_its_imports(write):
    main = write("<> owl:imports <part.ttl> . :A a owl:Class .", "main.ttl")
    assert set(tree(load_ontology(main))) == {"a"}
    for name in "bc":
        write(f":{name} a owl:Class .", "part.ttl")
        assert set(tree(load_ontology(main))) == {"a", name}
    assert set(tree(load_ontology(write(":D a owl:Class .", "main.ttl")))) == {"d"}


def test_a_damaged_cache_is_replaced_and_none_is_needed(cache, monkeypatch):
    expected = tree(load_ontology(LEISURE))
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:900], whole.replace(b"restaurant", b"rastaurant")):
        entry.write_bytes(damaged)
        assert tree(load_ontology(LEISURE)) == expected
        assert entry.read_bytes() != damaged
    monkeypatch.setattr(recoskq.toolkit, "cache_folder", lambda name: None)
    assert tree(load_ontology(LEISURE)) == expected


def test_a_warm_load_imports_no_parser(cache):
    code = "import sys, recoskq_taxonomies as t; t.make_ontology(file=sys.argv[1]); print('rdflib' in sys.modules)"
    assert [python("-c", code, LEISURE, RECOSKQ_CACHE=str(cache)).stdout for _ in "12"] == ["True\n", "False\n"]


def test_a_very_deep_file(write):
    file = write("".join(f":c{level + 1} rdfs:subClassOf :c{level} .\n" for level in range(10_000)), "deep.ttl")
    assert make_ontology(file=file, measure="path").measure("c1", "c10000") == pytest.approx(1 / 10_000)


@pytest.mark.parametrize(
    "text",
    [
        "category_key,theme,category,sub_category\ncafe,food,cafe,\npizza,food,restaurant,pizza\n",
        "Our categories\r\n\r\nLevel 1;Level 2;Level 3\r\nfood;;\r\n;cafe;\r\n;restaurant;\r\n;;pizza\r\n",
        "Category code; Overture Taxonomy\ncafe; [food,cafe]\npizza; [food,restaurant,pizza]\n",
        "sub_category,category,theme\n,cafe,food\npizza,restaurant,FOOD\n",
        "id,name,parent\n1,food,NULL\n2,cafe,1.0\n3,restaurant,Food\n4,pizza,3\n",
        "category,parent\ncafe,food\nrestaurant,Food\npizza,restaurant\n",
        "path\nfood > cafe\nfood > restaurant > pizza\n",
        "category\tparent\nfood\t\ncafe\tfood\nrestaurant\tfood\npizza\trestaurant\n",
        "id,parent_id,name\n1,,food\n2,1,cafe\n3,1,restaurant\n4,3,pizza\n",
    ],
)
def test_category_trees(write, text):
    expected = {"food": set(), "cafe": {"food"}, "restaurant": {"food"}, "pizza": {"restaurant"}}
    assert tree(load_ontology(write(text))) == expected


def test_a_category_tree_saved_on_windows(write):
    assert tree(load_ontology(write("category,parent\ncafé,food", "tree.csv", "cp1252")))["café"] == {"food"}


def test_keys_that_differ_from_their_category(write):
    text = "key,theme,category,notes\nev,car,charger,x\npigs,work,farm,\ncows,work,farm,\n"
    ontology = load_ontology(write(text, "tree.csv"))
    assert ontology.of_term("ev") == ontology.of_term("charger") != []
    assert tree(ontology)["pigs"] == tree(ontology)["cows"] == {"farm"}
    assert ontology.skipped == ["the column 'notes'"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,parent\n1,\n2,7", "parent '7', which has no row"),
        ("lat,lon,keywords\n1,2,a", "no header"),
        ("category,parent\na,b,c", "line 2"),
    ],
)
def test_bad_category_trees(write, text, message):
    with pytest.raises(recoskq.DataError, match=message):
        load_ontology(write(text, "tree.csv", "cp1252"))


def accepted(keyword, min_similarity=None, **options):
    terms = ["amenity=restaurant", "cuisine=pizza", "cafe", "theatre", "sauna"]
    places = recoskq.Places([(0, 0)], [terms], planar=True)
    meaning = make_ontology(file=LEISURE, **options).prepare(places).resolve(keyword, min_similarity)
    found = {places.vocabulary.terms[each.term]: (round(each.score, 3), each.how) for each in meaning.accepted}
    return found or meaning.reason


def test_which_terms_are_accepted():
    own = {"amenity=restaurant": (1, "label")}
    assert accepted("restaurante") == {**own, "cuisine=pizza": (1, "narrower")}
    assert accepted("restaurante", narrower=False) == own
    assert accepted("restaurante", 1 / 3, measure="path") == {**accepted("restaurante"), "cafe": (0.333, "substitute")}
    assert accepted("restaurante", 0.5, measure="path", narrower=False) == {**own, "cuisine=pizza": (0.5, "substitute")}
    assert accepted("pizzeria") == {"cuisine=pizza": (1, "label")}
    assert accepted("opera", measure="path") == {"theatre": (0.333, "substitute")}
    assert accepted("opera", 0.9) == "absent"
    assert accepted("sauna") == {"sauna": (1, "label")}
    assert accepted("xqzv", 0.0) == "unknown"


def test_an_answer_names_skipped_imports(write):
    file = write("<> owl:imports <http://example.org/far> . :Inn a owl:Class .", "my, file.ttl")
    answer = planar_engine((1, 1, "inn"), similarity=f"ontology:file={file}").search(["inns"], x=0, y=0)
    assert [match.term for match in answer.matches] == ["inn"]
    assert list(answer.warnings) == ["The ontology was loaded without the import http://example.org/far."]


def test_check(write, cli):
    file = write(':Inn rdfs:subClassOf :Inn, :Bar, :Bed ; rdfs:label "auberge"@fr . :Lion a :Inn .', "a, b=c.ttl")
    data = write("x,y,keywords\n0,0,Inn;a\x1bb;spa\n1,1,spa\n", "places.csv")
    status, output, _ = cli("ontology", "check", file, "--data", data, "--planar")
    assert status == 0
    assert output.splitlines() == [
        "Concepts: 4",
        "Individuals among them: 1",
        "Top concepts: 2",
        "With several parents: 1",
        "Depth: 3",
        "Labels by language: none (3), fr (1)",
        "Cycles: 1",
        "  Inn",
        "Skipped: 0",
        "Terms covered: 1 of 3",
        "Terms not covered: 2",
        "  spa (2 places)",
        "  a\\x1bb (1 place)",
    ]
