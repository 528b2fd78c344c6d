"""Wishes and costs on the command line."""

import json
import re

import pytest

from conftest import EXAMPLES
from recoskq.query.declaration import options_in
from recoskq.query.options import GroupOptions, Options, Position
from recoskq.query.wish import Wish
from street import BAD_WISHES, WISHES, as_flags, ids_in, street_flags, written_table


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return street_flags(tmp_path_factory.mktemp("street"))


@pytest.fixture
def answer_of(cli, street):
    def run(*words):
        status, out, err = cli(*words, *street, "--format", "json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


@pytest.mark.parametrize(("wishes", "text", "options", "expected"), WISHES)
def test_search_takes_wishes_and_its_own_query(answer_of, wishes, text, options, expected):
    answer = answer_of("search", *text.split(";"), "--at", "0,0", *as_flags(options))
    assert ids_in(answer) == expected
    query = dict(answer["query"])
    assert answer_of("search", json.dumps(query.pop("keywords")), "--at", "0,0", *as_flags(query)) == answer


@pytest.mark.parametrize(("wishes", "text", "options", "expected"), WISHES)
def test_group_takes_wishes_and_its_own_query(answer_of, tmp_path, wishes, text, options, expected):
    people = written_table(tmp_path / "people.csv", ("name", "x", "y", "keywords"), ("Ana", 0, 0, text))
    answer = answer_of("group", people, *as_flags(options))
    assert ids_in(answer["people"][0]) == expected
    for said in (text, json.dumps(answer["query"]["keywords"])):
        # A text with no fields is a sentence, and only a sentence is said back.
        again = answer_of("group", "--person", f"Ana: {said} @ 0,0", *as_flags(options))
        assert again | {"understood": None} == answer


def test_a_cost_in_a_file_gives_its_own_value(answer_of):
    answer = answer_of("search", "museum:count=2", "pharmacy", "--at", "0,0", "--cost", f"{EXAMPLES}/my_cost.py:huddle")
    assert (ids_in(answer), answer["cost"]) == (["m1", "m2", "p1"], 2 + (1 + 1.5))


@pytest.mark.parametrize(("wish", "text", "message"), [*BAD_WISHES, (None, "museum:cuont=2", "'cuont'.*count")])
def test_a_bad_wish_gets_one_line(cli, street, wish, text, message):
    for words in (("search", text, "--at", "0,0"), ("group", "--person", f"Ana: {text} @ 0,0")):
        status, out, err = cli(*words, *street)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert re.search(message, err)


@pytest.mark.parametrize(
    ("command", "kinds"), [("search", [Options, Position]), ("batch", [Options]), ("group", [Options, GroupOptions])]
)
def test_every_option_is_a_flag_with_help(cli, capsys, monkeypatch, command, kinds):
    monkeypatch.setenv("COLUMNS", "2000")
    with pytest.raises(SystemExit):
        cli(command, "--help")
    shown = capsys.readouterr().out
    for option in (option for kind in kinds for option in options_in(kind).values()):
        assert len(option.help) > 20
        assert re.search(rf"--{option.name.replace('_', '-')}( \S+)?\s+{re.escape(option.help)}", shown)
    assert command != "search" or all(name in shown.partition("options:")[0] for name in options_in(Wish))


@pytest.mark.parametrize(
    "words",
    [
        ("cafe:where=dogs=yes,price>5", "pharmacy"),
        ("cafe:where=price>5,dogs=yes,count=1; pharmacy", "pharmacy"),
        ("cafe", "cafe", "--where", "dogs=yes,price>5"),
    ],
)
def test_a_second_condition_holds(answer_of, words):
    assert ids_in(answer_of("search", *words, "--at", "0,0"))[0] == "c3"


def test_a_person_keeps_the_name_before_a_wish_with_a_space(answer_of):
    (person,) = answer_of("group", "--person", "Ana: museum: count=2 @ 0,0")["people"]
    assert (person["name"], ids_in(person)) == ("Ana", ["m1", "m2"])


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("cafe:rating>=4", "'cafe:where=rating>=4'"),
        ("cafe:dogs=yes,count=2", "'cafe:where=dogs=yes,count=2'"),
        ("cafe:count=2,rating>=4", "'where=rating>=4'"),
        ("cafe:exclude=Place c1,dogs=yes", "'where=dogs=yes'"),
        ("museum:count=2; rating>=4", "--where 'rating>=4'"),
        ("museum:count=2, cafe", "put ; between"),
        ("museum:count=2,cafe", "put ; between"),
        ("cafe, museum:count=2", "put ; between"),
        ("cafe:where=dogs=yes, museum", "put ; between"),
        ("cafe:where=dogs=yes,museum:count=2", "put ; between"),
    ],
)
def test_a_miswritten_wish_is_shown_its_spelling(cli, street, text, fix):
    for words in (("search", text, "--at", "0,0"), ("group", "--person", f"Ana: {text} @ 0,0")):
        status, out, err = cli(*words, *street)
        assert (status, out, fix in err) == (2, "", True), err
