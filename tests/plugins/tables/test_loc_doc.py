"""The pairs of -loc and -doc files."""

import gzip

import pytest

import recoskq
from conftest import ids
from recoskq.testing import ReaderKit

LOC = "7,19.4,-155.2\n3,19.5,-155.3\n12,19.6,-155.9\n"
DOC = "3,13\n7,8,14,13\n12,5\n"


def pair(folder, loc=LOC, doc=DOC, name="hotel-{}"):
    for half, text in (("loc", loc), ("doc", doc)):
        content = text.encode()
        (folder / name.format(half)).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return folder / name.format("loc"), folder / name.format("doc")


def read(file, **options):
    return [(place.id, *place.position.values(), place.terms) for place in recoskq.load(file, **options)]


@pytest.mark.parametrize("name", ["hotel-{}", "hotel-{}.txt", "hotel-{}.gz"])
@pytest.mark.parametrize(("mark", "end"), [(",", "\n"), (", ", "\r\n\r\n"), (" ", " \n"), ("\t", "\n"), (";", ";\n")])
def test_either_file_gives_the_places(tmp_path, name, mark, end):
    files = pair(tmp_path, *("\ufeff" + text.replace(",", mark).replace("\n", end) for text in (LOC, DOC)), name)
    expected = [("7", 19.4, -155.2, ["8", "14", "13"]), ("3", 19.5, -155.3, ["13"]), ("12", 19.6, -155.9, ["5"])]
    assert read(files[0]) == read(str(files[1])) == expected


def test_planar_positions_stay_as_written(tmp_path, cli):
    loc, _ = pair(tmp_path, "1,400,700\n2,403,704\n3,0,0\n", "1,a\n2,b\n3,a,b\n")
    answer = recoskq.Engine(loc, planar=True, similarity="exact").search(["a", "b"], x=400, y=700, weights=(1, 1, 0))
    assert (ids(answer), answer.cost) == (["1", "2"], 5)
    status, _, errors = cli("search", "a", "--data", loc, "--at", "0,0")
    assert (status, "planar" in errors) == (2, True)


def test_the_longitude_may_come_first(tmp_path):
    assert read(pair(tmp_path, "7;−155,2;19,4\n", "7,a\n")[0], axis_order="lon,lat") == [("7", 19.4, -155.2, ["a"])]


def test_no_line_is_lost_in_silence(tmp_path):
    places = recoskq.load(pair(tmp_path, LOC + "4,oops,1\n5,1,2\n6,1,2,3\n", DOC + "4,1\n6,1\n9,1\n3,2\n")[0])
    assert [place.terms for place in places] == [["8", "14", "13"], ["13", "2"], ["5"]]
    assert {reason: rows.where for reason, rows in places.reports[0].skipped.items()} == {
        "not an id and two coordinates": [4, 6],
        "no keywords in 'hotel-doc'": ["id 5"],
        "only in 'hotel-doc'": ["id 9"],
    }


def test_a_missing_half_and_a_repeated_id_are_named(tmp_path):
    loc, doc = pair(tmp_path, LOC + "7,1,2\n")
    with pytest.raises(recoskq.DataError, match=r"'7' \(lines 1, 4\)"):
        recoskq.load(doc)
    doc.unlink()
    with pytest.raises(recoskq.DataError, match=r"no file .*hotel-doc"):
        recoskq.load(loc)


def test_a_lone_table_of_such_a_name_is_still_a_table(tmp_path):
    (tmp_path / "shops-loc.csv").write_text("lat,lon,keywords\n1,2,cafe\n")
    assert read(tmp_path / "shops-loc.csv") == [("1", 1, 2, ["cafe"])]


class TestLocDocReader(ReaderKit):
    part, count = "loc-doc", 2

    @pytest.fixture(autouse=True)
    def _samples(self, tmp_path):
        for half, text in (("loc", "1,60.17,24.94\n2,60.18,24.95\n"), ("doc", "1,cafe\n2,bar,pub\n")):
            (tmp_path / f"town-{half}").write_text(text)
        # As a text, since the kit would copy a path's file away from its other half.
        self.source = str(tmp_path / "town-loc")
