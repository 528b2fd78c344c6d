"""What the property tests share: the distances to try, and the check of an answer against the oracle."""

import pytest

import oracle
from oracle import Oracle, assignment

# The product's distance, the oracle's, and for geographic data a centre and a step of longitude.
DISTANCES = {
    "euclidean": ("euclidean", oracle.euclidean, None),
    "manhattan": ("manhattan", oracle.manhattan, None),
    "haversine": ("haversine", oracle.haversine, (60.17, 24.94, 0.008)),
    "antimeridian": ("haversine", oracle.haversine, (-16.8, 180.0, 0.004)),
    "pole": ("haversine", oracle.haversine, (89.985, 0.0, 70.0)),
    "continents": ("haversine", oracle.haversine, (10.0, 0.0, 50.0)),
    "one-way": (oracle.vectorised(oracle.one_way), oracle.one_way, None),
    "one-way, bounded": (oracle.tabulated(oracle.one_way, lower_bound=0.5), oracle.one_way, None),
}


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-10)


def check(case, engine, distance, options, top):
    truth = Oracle(case, distance, options)
    answer = case.search(engine, options, top=top)
    ranking = truth.ranking()[:top]
    if not ranking:
        assert (answer.status, answer.cost) == ("no_match", None)
        return
    groups = [answer, *answer.alternatives]
    assert answer.status == "optimal"
    assert [group.cost for group in groups] == close(ranking)
    assert [truth.cost(assignment(group)) for group in groups] == close(ranking)
    assert len({frozenset(assignment(group).values()) for group in groups}) == len(groups)
    assert [entry.keyword for entry in answer.unmatched] == [word for word in case.keywords if word not in truth.gaps]
    for match in (match for group in groups for match in group.matches):
        assert 1 - match.similarity == close(truth.gaps[match.keyword][int(match.place.id)])
        assert match.distance == pytest.approx(truth.reach[int(match.place.id)], rel=1e-8, abs=1e-7)
    assert truth.better_move(assignment(answer)) is None
