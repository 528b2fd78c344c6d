import json
import subprocess
import sys

import pytest

from conftest import EXAMPLES, python

HELSINKI = ("--data", "helsinki", "--similarity", "exact")
TOWN = ("--data", EXAMPLES / "town.osm", "--similarity", "exact")
TABLE = ("--data", EXAMPLES / "places.csv", "--similarity", "exact")


def test_the_table(cli):
    status, out, err = cli("search", "sushi", "toys", "zoo", *TABLE, "--at", "Toy Museum")
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "Keyword  Place            Distance  Matched by",
        "sushi    Fish, Rice & Co     410 m  sushi",
        "toys     Toy Museum            0 m  toys",
        "",
        "Route: Toy Museum > Fish, Rice & Co (410 m, 5 min)",
        "Optimal: cost 0.273 (reach 410 m, spread 410 m, semantic 0.00)",
        'Unmatched: "zoo" (word not recognised).',
    ]


def test_flags_are_the_python_options(cli, helsinki):
    options = {
        "cost": "type3",
        "scale": 300,
        "semantic": "max",
        "min_similarity": 0.4,
        "top": 3,
        "time_limit": 9,
    }
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    _, out, _ = cli(
        "search",
        "cafe",
        *HELSINKI,
        "--lat=60.17",
        "--lon=24.94",
        "park",
        *flags,
        "--weights=1,2,0",
        "--diverse",
        "--format=json",
    )
    expected = helsinki.search(["cafe", "park"], lat=60.17, lon=24.94, weights=(1, 2, 0), diverse=True, **options)
    assert json.loads(out) == expected.to_dict()


@pytest.mark.parametrize("at", [["-3,-4"], ["-3,", "-4"], ["(-3, -4)"], ["-3 -4"], ["-3.0", "-4.0"], ["-3e0,-4."]])
def test_negative_positions(cli, tmp_path, at):
    (tmp_path / "p.csv").write_text("x,y,keywords\n0,0,a\n")
    _, out, _ = cli(
        "search",
        "a",
        "--data",
        tmp_path / "p.csv",
        "--planar",
        "--similarity=exact",
        "--at",
        *at,
        "--format=json",
    )
    assert json.loads(out)["matches"][0]["distance"] == 5


@pytest.mark.parametrize("name", ["kaksi", "Tva", "Deux", "node/1"])
def test_at_takes_any_name_or_an_id(cli, name):
    _, out, _ = cli("search", "ramen", *TOWN, "--at", name)
    assert " 0 m" in out
    assert "© OpenStreetMap contributors" in out


def test_nothing_matched(cli):
    status, out, _ = cli("search", "xqzv", *HELSINKI, "--at", "Ateneum", "--format", "json")
    assert (status, json.loads(out)["status"], json.loads(out)["cost"]) == (1, "no_match", None)


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        (["cafe", "--data", "nowhere.csv", "--at=1,2"], ["'nowhere.csv'", "helsinki"]),
        (["cafe", "--data", "nowhere.osm.pbf", "--at=1,2"], ["'nowhere.osm.pbf'", "No such file"]),
        (["cafe", "--data", EXAMPLES, "--at=1,2"], ["examples", "Cannot read"]),
        (["cafe", "--at=1,2"], ["--data"]),
        (["cafe", *HELSINKI, *TOWN, "--at=1,2"], ["--data is given twice", "recoskq build"]),
        (["cafe", *HELSINKI], ["--at LAT,LON"]),
        ([*HELSINKI, "--at=1,2"], ["no keywords"]),
        ([*range(33), *HELSINKI, "--at=1,2"], ["33 keywords"]),
        (["cafe", *HELSINKI, "--at", "95,24"], ["latitude 95", "give 24,95"]),
        (["cafe", *HELSINKI, "--at", "nan,24"], ["latitude nan"]),
        (["cafe", *HELSINKI, "--at", "24.94,60.17"], ["Give 60.17,24.94", "--allow-far"]),
        (["cafe", *HELSINKI, "--at", "Atenem"], ["'Atenem'", "Ateneum"]),
        (["cafe", *HELSINKI, "--at", "hesburger"], ["5 places", "node/293903990  60.1715512,24.9467923", "Vuorikatu"]),
        (["cafe", *HELSINKI, "--at=1,2", "--weights", "-1,1,1"], ["-1", "none negative"]),
        (["cafe", *HELSINKI, "--at=1,2", "--weights", "a,b"], ["'a,b'", "1,1,0"]),
        (["cafe", *HELSINKI, "--at=1,2", "--solver", "fast"], ["'fast'", "brute-force, exact"]),
        (["cafe", *HELSINKI, "--at=1,2", "--near", "3"], ["--near", "--help"]),
    ],
)
def test_bad_input_gets_one_message(cli, words, parts):
    status, out, err = cli("search", *words)
    assert (status, out, err.count("recoskq: ")) == (2, "", 1)
    assert [part for part in parts if part not in err] == []


def test_names_stay_text_in_a_terminal(cli, tmp_path):
    (tmp_path / "p.csv").write_text('name,lat,lon,keywords\n"\x1b[2Jevil\nline",1,2,a\n寿司,1,2,b\n', encoding="utf-8")
    _, out, _ = cli("search", "a", "b", "\x07", "--data", tmp_path / "p.csv", "--at=1,2", "--similarity=exact")
    assert not set(out) & {"\x1b", "\x07"}
    assert out.splitlines()[1:3] == [
        r"a        \x1b[2Jevil\nline       0 m  a",
        "b        寿司                    0 m  b",
    ]


def test_batch_answers_in_order_and_reports_a_bad_row_in_its_place(cli, tmp_path):
    rows = [
        "id,lat,lon,keywords",
        "007,60.17,24.94,ice cream;park",
        "b,95,24,park",
        "c,60.17,24.94,",
        "d,60.17,24.94,zoo",
    ]
    (tmp_path / "q.csv").write_text("\n".join(rows))
    status, out, err = cli("batch", tmp_path / "q.csv", *TABLE)
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["id"], line["status"]) for line in lines] == [
        ("007", "optimal"),
        ("b", "error"),
        ("c", "error"),
        ("d", "no_match"),
    ]
    assert [match["keyword"] for match in lines[0]["matches"]] == ["ice cream", "park"]
    assert status == 2
    assert "line 3: the latitude 95" in err
    assert "line 4: There are no keywords" in lines[2]["error"]


def test_a_closed_pipe_ends_a_batch_quietly(tmp_path):
    (tmp_path / "q.csv").write_text("lat,lon,keywords\n" + "60.17,24.94,cafe;park\n" * 3000)
    command = [sys.executable, "-m", "recoskq", "batch", tmp_path / "q.csv", *HELSINKI]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "1"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


@pytest.mark.slow
def test_compiling_is_announced_once_and_does_not_use_up_the_time_limit(tmp_path):
    search = 'recoskq.Engine("helsinki").search(["cafe", "bar"], at="Ateneum", cost="route", top=2, time_limit=1)'
    command = "-c", f"import recoskq; print({search})"
    first, second = (python(*command, RECOSKQ_CACHE=str(tmp_path)) for _ in range(2))
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert first.stdout == second.stdout
    assert first.stdout.count("Optimal") == 2


def test_a_stray_quotation_mark_spoils_only_its_own_row_of_a_batch(cli, tmp_path):
    rows = ['"ice cream";park', '"museum', "cafe", '"cafe;\npark"', 'bar"']
    (tmp_path / "q.csv").write_text("lat,lon,keywords\n" + "".join(f"60.17,24.94,{row}\n" for row in rows))
    status, out, err = cli("batch", tmp_path / "q.csv", *HELSINKI)
    answers = [json.loads(line) for line in out.splitlines()]
    assert [len(answer.get("matches", ())) for answer in answers] == [2, 0, 1, 2, 0]
    assert (status, "line 3: a quotation mark is not closed" in err) == (2, True)


def test_a_position_with_decimal_commas(helsinki):
    assert helsinki.search(["cafe"], at="60,17 24,94") == helsinki.search(["cafe"], lat=60.17, lon=24.94)


def test_a_batch_reads_standard_input_and_names_the_columns_that_are_no_options_there():
    command = [sys.executable, "-m", "recoskq", "batch", "-", "--data", "helsinki", "--similarity", "exact"]
    table = "lat,lon,keywords,Open at,note\n60.17,24.94,museum,noon,x\n"
    done = subprocess.run([*command, "--workers", "1"], input=table, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["status"] == "optimal"
    assert "ignored the columns Open at of" in done.stderr


@pytest.mark.parametrize(
    "at",
    [
        ["--at", "60.1699, 24.9384"],
        ["--at=60.1699, 24.9384"],
        ["--at", "60.1699 24.9384"],
        ["--at", "60.1699,", "24.9384"],
    ],
)
def test_coordinates_may_have_a_space(cli, at):
    assert cli("search", "cafe", *at, *HELSINKI) == cli("search", "cafe", "--at=60.1699,24.9384", *HELSINKI)


def test_a_table_of_queries_or_people_may_hold_sentences_and_named_positions(cli, tmp_path):
    rows = ["two cafes and a park,,,Ateneum", "fish and chips;,60.17,24.94,noon", "cafe,,,Nowhere Special"]
    (table := tmp_path / "q.csv").write_text("\n".join(["keywords,lat,lon,at", *rows]))
    first, second, third = map(json.loads, cli("batch", table, "--data", "helsinki")[1].splitlines())
    alone = json.loads(
        cli("search", "two cafes and a park", "--data", "helsinki", "--at", "Ateneum", "--format=json")[1]
    )
    assert (first, len(alone["matches"])) == ({"id": "1", **alone}, 3)
    assert (second["query"]["keywords"], second["origins"]) == ([{"keyword": "fish and chips"}], [[60.17, 24.94]])
    assert "line 4" in third["error"] and "Nowhere Special" in third["error"]
    table.write_text("keywords,at\ntwo cafes and a park,Ateneum\n")
    assert json.loads(cli("group", table, "--data", "helsinki", "--format=json")[1])["matches"] == alone["matches"]


def test_a_workbook_of_queries_is_refused_with_the_fix(cli):
    status, _, err = cli("batch", "queries.xlsx", *HELSINKI)
    assert (status, "Save it as CSV" in err) == (2, True)
