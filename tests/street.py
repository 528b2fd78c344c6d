"""One straight street, on which the answers to wishes can be worked out by hand. The visitor stands at 0."""

import csv

import recoskq

# The id, the position along the street, the terms, and the attributes.
PLACES = [
    ("m1", 1, "museum", {"rating": "3.0", "dogs": "no"}),
    ("m2", 2, "museum", {"rating": "4.0", "wikipedia": "en:Two"}),
    ("m3", 3, "museum", {"rating": "5.0"}),
    ("c1", 1.5, "cafe;bar", {"dogs": "no", "price": "9"}),
    ("c2", 2.5, "cafe;fast food", {"dogs": "yes", "price": "4"}),
    ("c3", 4, "cafe", {"dogs": "yes", "price": "7"}),
    ("p1", 0.5, "pharmacy", {}),
    ("b1", 6, "bar", {}),
]

# Wishes as JSON and as text, further options, and the ids that serve them.
WISHES = [
    ([{"keyword": "museum", "count": 2}, "pharmacy"], "museum:count=2;pharmacy", {}, ["m1", "m2", "p1"]),
    ([{"keyword": "cafe", "where": {"dogs": "yes"}}, "pharmacy"], "cafe:where=dogs=yes;pharmacy", {}, ["c2", "p1"]),
    ([{"keyword": "museum", "where": {"rating": ">=4.5"}}], "museum:where=rating>=4.5", {}, ["m3"]),
    (
        [{"keyword": "cafe", "exclude": ["Place c1"], "exclude_terms": ["fast food"]}],
        "cafe:exclude=Place c1,exclude_terms=fast food",
        {},
        ["c3"],
    ),
    ([{"keyword": "museum", "prefer": "rating"}], "museum:prefer=rating", {"scale": 100}, ["m3"]),
    ([{"keyword": "museum", "prefer": "fame"}], "museum:prefer=fame", {"scale": 100}, ["m2"]),
    ([{"keyword": "cafe", "prefer": "-price"}], "cafe:prefer=-price", {"scale": 100}, ["c2"]),
    ([{"keyword": "cafe", "place": "c3"}, "museum"], "cafe:place=c3;museum", {}, ["c3", "m3"]),
    (["cafe", "bar"], "cafe;bar", {}, ["c1", "c1"]),
    (["cafe", "bar"], "cafe;bar", {"distinct": True}, ["c2", "c1"]),
]

# A bad wish as JSON and as text, and a pattern for the value and the fix in its message.
BAD_WISHES = [
    ({"keyword": "museum", "count": 0}, "museum:count=0", r"count=0 must be .*(from|least) 1"),
    ({"keyword": "museum", "count": 33}, "museum:count=33", r"count=33 must be .*(to|most) 32"),
    ({"keyword": "cafe", "prefer": "dogs"}, "cafe:prefer=dogs", r"'dogs' needs numbers.*Choose a numeric attribute"),
    ({"keyword": "cafe", "prefer": "stars"}, "cafe:prefer=stars", r"No place has the attribute 'stars'.*rating"),
    ({"keyword": "cafe", "place": "c9"}, "cafe:place=c9", r"'c9', but no place has that id. Give an id"),
    ({"keyword": "cafe", "place": "Place c1"}, "cafe:place=Place c1", r"That is the name of c1. Give the id"),
    ({"keyword": "cafe", "place": "c1", "count": 2}, "cafe:place=c1,count=2", r"is one place.*second wish"),
    ({"keyword": "cafe", "where": {"price": "<5 EUR"}}, "cafe:where=price<5 EUR", r"'price<5 EUR'.*plain number"),
]


def street_engine():
    ids, xs, terms, attributes = zip(*PLACES, strict=True)
    places = recoskq.Places(
        [(x, 0) for x in xs],
        [each.split(";") for each in terms],
        ids=ids,
        names=[f"Place {id_}" for id_ in ids],
        attributes=attributes,
        planar=True,
    )
    return recoskq.Engine(places, similarity="exact")


def street_flags(folder):
    """The flags that search the street, which is saved in that folder."""
    street_engine().save(folder / "street.recoskq")
    return "--data", folder / "street.recoskq", "--planar", "--similarity", "exact"


def as_flags(options):
    return [word for name, value in options.items() for word in (f"--{name}", value) if word is not True]


def written_table(path, *rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def ids_in(answer):
    """The places of an answer in JSON, or of one person in it."""
    return [match["place"]["id"] for match in answer["matches"]]
