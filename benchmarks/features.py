"""Every feature once: its parts, its queries, and how each interface is asked for it."""

import functools
import random
import string
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from timing import COSTS, Query, cost_options

import recoskq
from recoskq.evaluation.words import Words

WORDS = "sushi museum cafe park bar cinema bank hotel books bakery pharmacy theatre library pizza pub".split()
_SENTENCES = ["I'd like {}, a {} and some {}", "{} near a {} or {}"]
_NAMES = ["Ateneum", "Kiasma", "Amos Rex", "Helsingin tuomiokirkko"]
_STREETS = ["Aleksanterinkatu", "Mikonkatu", "Kaivokatu", "Fabianinkatu"]


class Action(NamedTuple):
    """How each interface takes a query. None stands for one that has no such thing."""

    python: Callable[[recoskq.Engine], Callable[..., object]] | None
    route: tuple[str, str] | None
    command: Callable[..., list[object]] | None


def flags(options: Mapping[str, Any]) -> list[object]:
    """Each Python option is a flag of the same name."""
    words: list[object] = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            words += [f"{flag}={key}={each}" for key, each in value.items()]
        elif isinstance(value, list):
            words += [f"{flag}={each}" for each in value]
        elif isinstance(value, tuple):
            words.append(f"{flag}={','.join(map(str, value))}")
        else:
            words.append(flag if value is True else f"{flag}={value}")
    return words


def _search_command(keywords: str | list[str], **options: Any) -> list[object]:
    return ["search", *([keywords] if isinstance(keywords, str) else keywords), *flags(options)]


def _group_command(people: list[Query], **options: Any) -> list[object]:
    wishes = [f"{person['keywords'][0]} @ {person['lat']},{person['lon']}" for person in people]
    return ["group", *flags({"person": wishes, **options})]


def _exporting(engine: recoskq.Engine, format: str, **query: Any) -> object:
    answer = engine.search(**query)
    return str(answer) if format == "table" else getattr(answer, "to_dict" if format == "json" else f"to_{format}")()


def _changing(engine: recoskq.Engine, changes: list[Query]) -> None:
    with engine.changes() as batch:
        for change in changes:
            getattr(batch, change["action"])(**{name: value for name, value in change.items() if name != "action"})


def _scoring(engine: recoskq.Engine) -> Callable[..., object]:
    words = Words(engine.similarity)
    return lambda keyword, term: words.scores([(keyword, term)])


SEARCH = Action(lambda engine: engine.search, ("POST", "search"), _search_command)
EXPORT = SEARCH._replace(python=lambda engine: functools.partial(_exporting, engine))
GROUP = Action(lambda engine: engine.search_group, ("POST", "group"), _group_command)
CHANGE = Action(lambda engine: functools.partial(_changing, engine), ("POST", "changes"), None)
FOLLOW = Action(lambda engine: engine.follow(WORDS[:3], **position()).move, None, None)
SCORE = Action(_scoring, ("POST", "similarity"), lambda keyword, term: ["similarity", keyword, term])
INFO = Action(lambda engine: engine.places.info, ("GET", "info"), lambda: ["info"])


def position() -> Query:
    return {"lat": random.uniform(60.166, 60.176), "lon": random.uniform(24.937, 24.951)}


def wishes(count: int = 3) -> Query:
    return {"keywords": random.sample(WORDS, count), **position()}


def _sentence() -> Query:
    return {"keywords": random.choice(_SENTENCES).format(*random.sample(WORDS, 3)), **position()}


def _novel() -> Query:
    return {"keywords": [*random.sample(WORDS, 2), "".join(random.choices(string.ascii_lowercase, k=10))], **position()}


def _any_minute() -> Query:
    return wishes() | {"open_at": f"2027-01-08T{random.randrange(10, 20)}:{random.randrange(60):02}"}


def _people(count: int) -> Query:
    return {"people": [{"keywords": [word], **position()} for word in random.sample(WORDS, count)]}


def _new_places(count: int) -> Query:
    ids = [f"cart-{random.getrandbits(64)}" for _ in range(count)]
    return {"changes": [{"action": "add", "id": id_, "terms": ["amenity=cafe"], **position()} for id_ in ids]}


def _slower_street() -> Query:
    street, factor = random.choice(_STREETS), random.uniform(1, 2)
    return {"changes": [{"action": "reweight_street", "street": street, "factor": factor}]}


def _pair() -> Query:
    keyword, term = random.sample(WORDS, 2)
    return {"keyword": keyword, "term": term}


def _view() -> Query:
    lat, lon = position().values()
    return {"south": lat - 0.005, "west": lon - 0.01, "north": lat + 0.005, "east": lon + 0.01}


class Feature(NamedTuple):
    title: str
    action: Action = SEARCH
    ask: Callable[[], Query] = wishes  # what differs from one query to the next
    options: Mapping[str, Any] = {}
    parts: Mapping[str, str] = {}

    def query(self) -> Query:
        return {**self.ask(), **self.options}


def _with(**options: Any) -> Feature:
    titles = (f"`{name}={value}`" if isinstance(value, int) else f"`{name}`" for name, value in options.items())
    return Feature(", ".join(titles), options=options)


def _using(kind: str, spec: str) -> Feature:
    return Feature(f"`{spec.partition(':file=')[0]}` {kind}", parts={kind: spec})


def features(similarities: list[str]) -> list[Feature]:
    """Those that change the places come last among the features of the same parts."""
    streets = {"distance": "network"}
    return [
        Feature("The defaults"),
        Feature("15 keywords", ask=lambda: wishes(15)),
        Feature("A new sentence", ask=_sentence),
        Feature("A new keyword, for the model", ask=_novel),
        Feature("`at` a place's name", ask=lambda: {"keywords": random.sample(WORDS, 3), "at": random.choice(_NAMES)}),
        *(Feature(f"Cost {name}", options=cost_options(name, omega=1)) for name in list(COSTS)[1:]),
        *(Feature(f"`semantic={name}`", options={"semantic": name}) for name in ("max", "pairwise")),
        _with(min_similarity=0.4),
        _with(top=5),
        _with(top=5, diverse=True),
        _with(radius=600),
        _with(area=(60.16, 24.93, 60.175, 24.95)),
        _with(where={"wheelchair": "yes"}),
        _with(exclude=["Ateneum"], exclude_terms=["amenity=fast_food"]),
        _with(open_at="2027-01-08T12:00"),
        Feature("`open_at`, a new minute", ask=_any_minute),
        Feature("3 people", GROUP, lambda: _people(3)),
        Feature("6 of 12 people", GROUP, lambda: _people(12), {"at_least": 6}),
        *(Feature(f"As {name}", EXPORT, options={"format": name}) for name in ("json", "geojson", "gpx", "csv")),
        *(Feature(f"As {name}", EXPORT._replace(route=None), options={"format": name}) for name in ("table", "html")),
        Feature("A trip as ics", EXPORT, options={"format": "ics", "depart": "2027-01-08T12:00"}),
        Feature("As a data frame", Action(EXPORT.python, None, None), options={"format": "frame"}),
        Feature("A follower moves", FOLLOW, position),
        Feature("The similarity of two words", SCORE, _pair),
        Feature("Completions", Action(None, ("GET", "complete"), None), lambda: {"text": random.choice(WORDS)[:2]}),
        Feature("A map's backdrop", Action(None, ("GET", "backdrop"), None), _view),
        Feature("Facts about the data", INFO, dict),
        Feature("Adding a place", CHANGE, lambda: _new_places(1)),
        Feature("Adding 100 places", CHANGE, lambda: _new_places(100)),
        *(_using("similarity", spec) for spec in ("exact", "ontology", "wordnet", "embedding", *similarities)),
        *(_using("distance", spec) for spec in ("manhattan", "network:mode=drive", "network")),
        Feature("Reweighting a street", CHANGE, _slower_street, parts=streets),
        _using("index", "rtree"),
        *(_using("solver", spec) for spec in ("greedy", "milp")),
        Feature("`brute-force` solver, within 400 m", options={"radius": 400}, parts={"solver": "brute-force"}),
    ]
