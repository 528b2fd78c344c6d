"""Which objects are places that a visitor can use, in each format that carries OpenStreetMap's tags."""

import csv
import datetime
import json
import subprocess
import sys
from xml.sax.saxutils import quoteattr

import osmium
import pytest

import recoskq
from recoskq_ontologies import TOURISM, tourism_notations
from recoskq_ontologies.outline import read_outline
from recoskq_osm import PERHAPS_PRIVATE, Description, describe
from recoskq_taxonomies.loading import load_ontology

TODAY = datetime.date.today()
DISUSED, GONE, UNBUILT, PRIVATE = "disused or closed", "demolished or ended", "not open yet", "private"

# An object's tags, and its terms, or the reason why it is skipped, or None if it is no place at all.
OBJECTS = {
    "amenity=pub|demolished=yes": GONE,
    "historic=castle|razed=yes": GONE,
    "historic=archaeological_site|destroyed=yes": ["historic=archaeological_site"],
    "amenity=cafe|end_date=2019-05": GONE,
    "historic=memorial|end_date=1991": GONE,
    "historic=fort|end_date=1815": ["historic=fort"],
    f"amenity=cafe|end_date={TODAY.year}": ["amenity=cafe"],
    f"amenity=cafe|opening_date={TODAY.year + 2}-03-01": UNBUILT,
    f"amenity=cafe|opening_date={TODAY.year}": UNBUILT,
    f"amenity=cafe|opening_date={TODAY}": ["amenity=cafe"],
    f"amenity=cafe|start_date={TODAY.year + 2}": UNBUILT,
    "amenity=cafe|start_date=1910-1912": ["amenity=cafe"],
    "tourism=hotel|building=construction": UNBUILT,
    "tourism=hotel|construction=hotel": UNBUILT,
    "tourism=hotel|construction=minor": ["tourism=hotel"],
    "amenity=construction": UNBUILT,
    "proposed:amenity=school": UNBUILT,
    "disused:amenity=cinema": DISUSED,
    "amenity=cafe|disused:shop=bakery|shop=vacant": ["amenity=cafe"],
    "amenity=cafe|disused=False": ["amenity=cafe"],
    "railway=station|abandoned=True": DISUSED,
    'shop=books|opening_hours=closed "for repairs"': DISUSED,
    "shop=books|opening_hours=Su off": ["shop=books"],
    "amenity=atm|operational_status=out_of_order": "out of order",
    "amenity=drinking_water|drinking_water=no": "not drinking water",
    "amenity=fountain|drinking_water=no": ["amenity=fountain"],
    "tourism=museum|disused=yes": DISUSED,
    "tourism=museum|historic=building|disused=yes": ["historic=building"],
    "tourism=museum|man_made=mineshaft|disused=yes": ["tourism=museum"],
    "tourism=attraction|abandoned=yes": DISUSED,
    "historic=castle|ruins=yes|abandoned=yes": ["historic=castle", "historic=ruins"],
    "amenity=place_of_worship|religion=christian|ruins=yes": ["historic=ruins", "religion=christian"],
    "amenity=restaurant|cuisine=fish|man_made=lighthouse|disused=yes": ["man_made=lighthouse"],
    "amenity=parking|access=employees;residents": PRIVATE,
    "amenity=parking|access=private;customers": ["amenity=parking"],
    "amenity=parking|access=private|foot=yes": PRIVATE,
    "amenity=parking|foot=no": ["amenity=parking"],
    "leisure=park|access=no|foot=yes": ["leisure=park"],
    "leisure=park|foot=private": PRIVATE,
    "leisure=garden|garden:type=residential": PRIVATE,
    "amenity=toilets|access=permit": PRIVATE,
    "leisure=nature_reserve|access=permit": ["leisure=nature_reserve"],
    "historic=castle|access=private|name=Keep": PRIVATE,
    "historic=monument|access=private|name=Column": ["historic=monument"],
    "natural=water|name=Mere": ["natural=water"],
    "natural=water|water=lake": ["natural=water", "water=lake"],
    "natural=water": None,
    "natural=water|water=wastewater|name=Tank 2": None,
    "natural=tree|name=Lime": None,
    "natural=tree|name=Major Oak|wikidata=Q1": ["natural=tree"],
    "natural=spring": ["natural=spring"],
    "man_made=water_tap|name=Tap": None,
    "man_made=water_tap|drinking_water=yes": ["man_made=water_tap", "drinking_water=yes"],
    "man_made=tower|tower:type=communication|name=Mast": None,
    "man_made=tower|tower:type=observation": ["man_made=tower", "tower:type=observation"],
    "building=house|name=Rose Cottage": None,
    "building=church|name=St Mary": ["building=church"],
    "building=church|name=Nave|amenity=pub": ["amenity=pub"],
    "highway=primary|bridge=yes|name=High Street": None,
    "highway=footway|bridge=yes|name=Ponte Velha": ["man_made=bridge"],
    "highway=primary|bridge=yes|bridge:name=Long Span": ["man_made=bridge"],
    "amenity=library|toilets=yes|changing_table=yes": ["amenity=library", "changing_table=yes", "toilets=yes"],
    "amenity=cafe|toilets=yes|toilets:access=customers": ["amenity=cafe"],
    "tourism=hostel|shower=yes": ["tourism=hostel"],
    "tourism=information|information=board": ["information=board"],
    "tourism=information|information=office": ["tourism=information", "information=office"],
}


def tags_in(text):
    return dict(tag.split("=", 1) for tag in text.split("|"))


def written(folder, ending, objects, step=0.001):
    """A file with a node for each object's tags. They are numbered from 1, and lie `step` degrees apart."""
    path = folder / f"places.{ending}"
    nodes = [(number, 10 + number * step, tags_in(text)) for number, text in enumerate(objects, 1)]
    rows = [{"@id": f"node/{id_}", "lat": lat, "lon": 20.0, **tags} for id_, lat, tags in nodes]
    titles = list(dict.fromkeys(title for row in rows for title in row))
    if ending in ("osm", "osm.pbf"):
        with osmium.SimpleWriter(path) as writer:
            for id_, lat, tags in nodes:
                writer.add_node(osmium.osm.mutable.Node(id=id_, location=(20, lat), tags=tags))
    elif ending == "json":
        elements = [{"type": "node", "id": id_, "lat": lat, "lon": 20, "tags": tags} for id_, lat, tags in nodes]
        path.write_text(json.dumps({"version": 0.6, "elements": elements}))
    elif ending == "geojson":
        features = [
            {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": [20, lat]},
                "properties": {"@id": f"node/{id_}", **tags},
            }
            for id_, lat, tags in nodes
        ]
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    elif ending == "csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            table = csv.DictWriter(file, titles)
            table.writeheader()
            table.writerows(rows)
    else:
        arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
        parquet.write_table(arrow.table({title: [row.get(title) for row in rows] for title in titles}), path)
    return path


FORMATS = ["osm", "osm.pbf", "json", "geojson", "csv", "parquet"]


def skipped(places):
    return {reason: each.count for reason, each in places.reports[0].skipped.items()}


@pytest.mark.parametrize(("tags", "expected"), OBJECTS.items())
def test_what_the_tags_mean(tags, expected):
    outcome = describe(tags_in(tags))
    assert (outcome.terms if isinstance(outcome, Description) else outcome) == expected


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_keeps_the_same_places(tmp_path, ending):
    places = recoskq.load(written(tmp_path, ending, OBJECTS))
    assert [place.terms for place in places] == [each for each in OBJECTS.values() if isinstance(each, list)]


@pytest.mark.parametrize("ending", FORMATS)
def test_each_skip_is_reported_by_its_reason(tmp_path, ending):
    counts = skipped(recoskq.load(written(tmp_path, ending, OBJECTS)))
    counts.pop("no kind of place", None)
    reasons = [each for each in OBJECTS.values() if isinstance(each, str)]
    assert counts == {reason: reasons.count(reason) for reason in reasons}


@pytest.mark.parametrize("ending", FORMATS)
def test_a_file_of_nothing_but_lakes(tmp_path, ending):
    places = recoskq.load(written(tmp_path, ending, ["natural=water|name=Mere", "natural=water|name=Tarn"]))
    assert [place.terms for place in places] == [["natural=water"]] * 2


def test_a_table_with_a_column_of_buildings_is_no_export():
    rows = [{"osm_id": 1, "lat": 1, "lon": 2, "name": "Rose Cottage", "building": "house"}]
    assert "cottage" in recoskq.load(rows)[0].terms


def test_the_reader_sees_the_tags_that_the_ontology_and_its_source_have():
    ontology = load_ontology(TOURISM)
    parsed = {tag for concept in range(len(ontology.iris)) for tag in ontology.notations(concept)}
    assert set(tourism_notations()) == parsed
    assert {tag for concept in read_outline().values() for tag in concept.tags} <= parsed


def test_every_tag_of_the_ontology_is_loaded(tmp_path):
    """A tag that only qualifies a place is put on a café. All the others must make a place by themselves."""
    notations = [[tag for tag in each.split("+") if not tag.startswith("name")] for each in tourism_notations()]
    wanted = [tags for tags in notations if not tags[0].endswith("*")]
    qualifiers = "cuisine= sport= diet: artwork_type= memorial= station= internet_access= changing_table=".split()
    objects = []
    for number, tags in enumerate(wanted):
        qualifies = tags[0].startswith(tuple(qualifiers)) or tags[0].endswith(("=yes", "=only"))
        objects.append("|".join([*(["amenity=cafe"] if qualifies else []), *tags, f"name=N{number}", "wikidata=Q1"]))
    terms = {place.name: place.terms for place in recoskq.load(written(tmp_path, "osm.pbf", objects))}
    assert len(wanted) > 800
    assert [tags for number, tags in enumerate(wanted) if not set(tags) <= set(terms.get(f"N{number}", ()))] == []


@pytest.mark.slow
def test_loading_needs_no_rdf_parser(tmp_path):
    script = "import sys, recoskq; recoskq.load(sys.argv[1]); assert 'rdflib' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, written(tmp_path, "osm", ["natural=spring"])], check=True)


POOL, BATHS = "leisure=swimming_pool", "leisure=sports_centre|sport=swimming|name=Baths"
COURT, SWINGS = "leisure=pitch|sport=tennis", "leisure=playground"


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize(
    ("unnamed", "named", "degrees", "is_kept"),
    [
        (POOL, BATHS, 0.05, False),
        (POOL, BATHS, 0.2, True),
        (f"{POOL}|access=customers", f"{POOL}|name=Lido", 0.001, False),
        (f"{POOL}|access=yes", BATHS, 0.001, True),
        (f"{POOL}|fee=yes", BATHS, 0.001, True),
        (POOL, f"{POOL}|name=Hotel Pool|access=customers", 0.001, True),
        (POOL, "shop=sports|sport=swimming|name=Goggles", 0.001, True),
        (COURT, "leisure=sports_centre|sport=tennis|name=Club", 0.01, False),
        (COURT, "leisure=pitch|sport=soccer|name=Field", 0.001, True),
        (f"{COURT};basketball", f"{COURT}|name=Courts", 0.001, True),
        (SWINGS, f"{SWINGS}|name=Tots", 0.005, False),
        (SWINGS, f"{SWINGS}|name=Tots", 0.02, True),
        ("amenity=bench", "amenity=bench|name=Memorial Seat", 0.001, True),
    ],
)
def test_an_unnamed_place_that_may_be_private_gives_way(tmp_path, ending, unnamed, named, degrees, is_kept):
    places = recoskq.load(written(tmp_path, ending, [unnamed, named], step=degrees))
    assert [place.name for place in places] == [None] * is_kept + [tags_in(named)["name"]]
    assert skipped(places) == ({} if is_kept else {PERHAPS_PRIVATE: 1})


def drawn(tmp_path, nodes, ways):
    """The places of some tagged nodes and ways. Nodes 1 to 4 are the corners of a square, and 5 and 6 lie far off."""

    def xml(text):
        return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in tags_in(text).items())

    corners = [(0, 0), (0, 0.002), (0.002, 0.002), (0.002, 0), (1, 1), (1, 1.001)]
    parts = [f'<node id="{id_}" lat="{lat}" lon="{lon}"/>' for id_, (lat, lon) in enumerate(corners, 1)]
    for id_, (lat, text) in enumerate(nodes, 11):
        parts.append(f'<node id="{id_}" lat="{lat}" lon="0.001">{xml(text)}</node>')
    for id_, (refs, text) in enumerate(ways, 1):
        parts += [f'<way id="{id_}">', *(f'<nd ref="{ref}"/>' for ref in refs), xml(text), "</way>"]
    (tmp_path / "drawn.osm").write_text(f'<osm version="0.6">{"".join(parts)}</osm>', encoding="utf-8")
    return {place.id: place for place in recoskq.load(tmp_path / "drawn.osm")}


def test_an_unnamed_playground_in_a_named_park_is_public(tmp_path):
    nodes = [(0.001, SWINGS), (0.003, SWINGS), (0.004, f"{SWINGS}|name=Tots")]
    assert set(drawn(tmp_path, nodes, [("12341", "leisure=park|name=Green")])) == {"node/11", "node/13", "way/1"}


def test_the_parts_of_a_bridge_are_one_place(tmp_path):
    lane = "highway=primary|bridge=yes|name=Old Bridge"
    ways = [("12", lane), ("34", lane), ("12341", "man_made=bridge|name=Old Bridge"), ("56", lane)]
    assert set(drawn(tmp_path, [], ways)) == {"way/3", "way/4"}


def test_a_church_is_one_place_with_its_building(tmp_path):
    places = drawn(tmp_path, [(0.001, "amenity=place_of_worship|name=Dom")], [("12341", "building=cathedral")])
    assert [place.terms for place in places.values()] == [["amenity=place_of_worship", "building=cathedral"]]


@pytest.mark.slow
def test_wishes_find_the_right_place(tmp_path):
    decoys = ["tourism=information|information=guidepost", "tourism=information|information=board|name=Trains", POOL]
    answers = {
        "tourist office": "tourism=information|information=office",
        "swimming pool": "leisure=sports_centre|sport=swimming",
        "toilet": "amenity=library|toilets=yes",
        "changing table": "shop=mall|changing_table=yes",
        "lake": "natural=water",
        "bridge": "man_made=bridge",
        "tower": "man_made=tower",
        "cathedral": "building=cathedral",
        "pier": "man_made=pier",
        "ski area": "landuse=winter_sports",
        "travel agent": "office=travel_agent",
        "national park": "boundary=protected_area|protect_class=2",
    }
    objects = [*decoys, *(f"{tags}|name=N{number}" for number, tags in enumerate(answers.values()))]
    answer = recoskq.Engine(written(tmp_path, "osm", objects)).search(list(answers), lat=10, lon=20)
    found = {match.keyword: match.place.name for match in answer.matches}
    assert found == {wish: f"N{number}" for number, wish in enumerate(answers)}
