import gzip
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import recoskq
from conftest import EXAMPLES
from recoskq import toolkit
from recoskq_tables.terms import Splitter

CLEAN = "id,name,lat,lon,keywords\n007,Café Øst,60.5,24.25,cafe;ice cream\n8,,-1.5,-2,park\n"
EXPECTED = [
    recoskq.Place("007", "Café Øst", ["cafe", "ice cream"], 60.5, 24.25),
    recoskq.Place("8", None, ["park"], -1.5, -2.0),
]


def read(tmp_path, content, name="places.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    places = recoskq.Engine(tmp_path / name, similarity="exact", **options).places
    return [places[row] for row in range(len(places))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace(";", " ; "),
        "Our places\n\n" + CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("id,name,lat,lon,keywords", "ID,Name,Latitude,LONGITUDE,Keywords"),
        'sep=;\nid;name;lat;lon;keywords\n007;Café Øst;60,5;24,25;"cafe;ice cream"\n8;;-1,5;-2;park',
        "id;name;lat;lon;keywords\n007;Café Øst;60,5;24,25;cafe;ice cream\n8;;−1,5;-2;park;;",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


def test_compressed_and_windows_files(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "places.csv.gz") == EXPECTED
    assert read(tmp_path, CLEAN.encode("cp1252"), reader="table:encoding=cp1252") == EXPECTED


def test_other_columns_are_attributes():
    assert recoskq.Engine(EXAMPLES / "places.csv", similarity="exact").places[1].attributes == {"wheelchair": "limited"}


def test_planar_tables(tmp_path):
    assert read(tmp_path, "x,y,keywords\n300,4,a\n", planar=True) == [recoskq.Place("1", None, ["a"], x=300, y=4)]
    assert read(tmp_path, CLEAN, planar=True)[0].position == {"x": 24.25, "y": 60.5}


def test_faulty_rows_are_reported_by_reason_and_line(tmp_path, caplog):
    rows = [
        '1,"Two\nlines",60,24,a',
        "",
        "2,,,,a",
        "3,,95,24,a",
        "4,,north,24,a",
        "5,,60,24,a,b",
        "6,,0,0,a",
        "7,,NULL,,a",
    ]
    assert [place.id for place in read(tmp_path, "\n".join(["Title", "id,name,lat,lon,keywords", *rows]))] == ["1"]
    for report in (
        "2 (no position): lines 6, 11",
        "1 (position out of range): line 7",
        "1 (unreadable position): line 8",
        "check its quoting): line 9",
        "1 (0,0 in place of a position): line 10",
    ):
        assert report in caplog.text


def test_lines_and_encodings_hold_far_into_a_file(tmp_path):
    rows = [f"{number},{'Long name ' * 6},60,24,a\r\n" for number in range(20_000)]
    rows[9_000], rows[19_000], rows[-1] = 'a,"x\r\ny",60,24,a\r\n', "b,,,,a\r\n", "c,Café,60,24,a"
    (tmp_path / "long.csv").write_bytes(("id,name,lat,lon,keywords\r\n" + "".join(rows)).encode("cp1252"))
    places = recoskq.load(tmp_path / "long.csv")
    assert (len(places), places[-1].name) == (19_999, "Café")
    assert places.reports[0].skipped["no position"].where == [19_003]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Crêperie à l’œuf", "Straße", "Bäckerei Müller", "Peñón", "Île", "Año ¿qué?")),
        ("Café Øst", "utf-16"),
        ("Музей истории города Москвы", "cp1251"),
    ],
)
def test_windows_encodings_need_no_flag(tmp_path, name, encoding):
    assert read(tmp_path, f"name\tlat\tlon\ttype\r\n{name}\t1\t2\ta\r\n".encode(encoding))[0].name == name


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("NOMBRE;LATITUD;LONGITUD;COORDENADA-X;COORDENADA-Y;TIPO;TIPO-VIA", "A;60,5;-24,25;1;2;bar|pub;CALLE"),
        ("Bezeichnung;Breitengrad;Längengrad;Breite;Kategorie;Unterkategorie", "A;60,5;-24,25;3;bar;pub"),
        ("nom_commune;nom_du_lieu;geo_point_2d;geo_shape;Catégorie", "B;A;60.5, -24.25;POINT (1 1);bar, pub"),
        ("Facility Name;Location 1;Facility Type", "A;1 Main St (60.5, -24.25);['bar', 'pub']"),
        ("title;the_geom;tags", 'A;"SRID=4326;POINT Z (-24.25 60.5 3)";"[""bar"", ""pub""]"'),
        ("name;outline;tags", "A;POLYGON ((-24.5 60, -24 60, -24 61, -24.5 61, -24.5 60));pub > bar"),
        ("name;geom;type", "A;010100000000000000004038C00000000000404E40;/content/kinds/bar|pub"),
        ("nom;nombre;lat;lon;x;y;type", "A;3;６０．５;-24.25;1;2;bar | pub|"),
        ("name;lonLat;type;category", "A;-24,25 60,5;Feature;bar,pub,"),
        ("Einrichtung;Breite;Länge;Art", "A;60,5;-24,25;bar/pub"),
        ("nomoffre;nomcommune;gmaplatitude;gmaplongitude;type;mots clés", "A;B;60.5;-24.25;bar;pub"),
        ("name;lat;lon;keywords;category", "A;60.5;-24.25;pub;bar"),
        ("name;lat;lon;addresses_type;venue_type", "A;60.5;-24.25;Street;bar / pub"),
        ("name;coordinates;;type\n;lon;lat;", "A;-24.25;60.5;bar,pub"),
        ("name;Lat (WGS84);Long (WGS84);type", "A;60°30'N;24° 15′ 0″ W;{bar,pub}"),
    ],
)
def test_what_portals_call_their_columns(tmp_path, titles, cells):
    (place,) = read(tmp_path, f"{titles}\n{cells}\n")
    assert (place.name, place.lat, place.lon, place.terms) == ("A", 60.5, -24.25, ["bar", "pub"])


def test_flags_name_the_columns(tmp_path, cli):
    (tmp_path / "p.csv").write_text(
        "Notes\nref,a,b,c,d,e,f,Opening Hours\n01,60,24,Inn,bar,pub,The garden. No dogs,24/7\n"
    )
    flags = "--id-column REF --lat-column a --lon-column b --name-column c --keywords-column d --keywords-column e"
    status, _, _ = cli(
        "build", tmp_path / "p.csv", "-o", tmp_path / "i", *flags.split(), "--text-column=f", "--credit=Us"
    )
    places, attributes = recoskq.load(tmp_path / "i"), {"f": "The garden. No dogs", "opening_hours": "24/7"}
    assert list(places) == [recoskq.Place("01", "Inn", ["bar", "pub", "garden"], 60, 24, attributes=attributes)]
    assert (status, places.credit) == (0, "Us")
    assert "terms from 'd', 'e'" in places.reports[0].summary()


@pytest.mark.parametrize("title", ["N°", "Nº", "No.", "№", "#", "Numéro", "N° d'ordre", "Serial number"])
def test_a_first_column_of_numbers_gives_the_ids_unless_they_are_houses(tmp_path, title):
    def ids(header, *rows):
        return [place.id for place in read(tmp_path, "\n".join([f"{header};lat;lon;type", *rows]))]

    assert ids(f"{title};Nom", "7;A;60;24;bar", "9;B;60;24;bar") == ["7", "9"]
    assert ids(f"{title};Nom", "7;A;60;24;bar", "7;B;60;24;bar") == ["1", "2"]
    assert ids(f"{title};Rue", "7;A;60;24;bar", "9;B;60;24;bar") == ["1", "2"]
    assert ids(f"Calle;{title}", "A;7;60;24;bar", "B;9;60;24;bar") == ["1", "2"]


@pytest.mark.parametrize(
    ("titles", "flags"),
    [
        ("Nr;Öffnungszeiten;Barrierefrei", {}),
        ("Identifiant du lieu;Horaires d'ouverture;Accès PMR", {}),
        ("Código;horario;Accesible en silla de ruedas", {}),
        ("a;b;c", {"id_column": "a", "hours_column": "b", "wheelchair_column": "c"}),
    ],
)
def test_the_columns_that_filters_use(tmp_path, titles, flags):
    answers = {"Y": "yes", "1": "yes", "Sí": "yes", "ja": "yes", "Non": "no", "teilweise": "limited", "ask": "ask"}
    rows = "".join(f"60;24;bar;0{row};24/7;{answer}\n" for row, answer in enumerate(answers))
    found = read(tmp_path, f"lat;lon;type;{titles}\n{rows}", **flags)
    assert [place.attributes for place in found] == [
        {"opening_hours": "24/7", "wheelchair": a} for a in answers.values()
    ]
    assert found[0].id == "00"


def test_titles_about_other_things_stay_attributes(tmp_path, caplog):
    others = {"Código postal": "28001", "Accessibility": "By bus", "Wheelchair toilet": "no", "username": "me"}
    (place,) = read(tmp_path, f"lat,lon,type,{','.join(others)}\n1,2,bar,{','.join(others.values())}")
    assert place == recoskq.Place("1", None, ["bar"], 1, 2, attributes=others)
    assert "no column of names" in caplog.text


@pytest.mark.parametrize("term", ["24/7", "Bares y/o pubs", "https://example.org/kinds/bar", "Inn (bed/board)"])
def test_slashes_that_separate_nothing(term):
    assert Splitter(";/")([term]) == [[term]]


def test_a_place_with_no_category_has_the_words_of_its_name(tmp_path):
    found = read(tmp_path, "name,category,lat,lon\nLost,,,\nMuseo del Prado,,1,2\nGijón,café,1,2\n")
    assert [place.terms for place in found] == [["museo", "prado"], ["café"]]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("coordinates;type\n-3.69,40.41;a\n", "read as latitude, longitude.*--axis-order lon,lat"),
        (
            "lat,lon,type\n40.4,-3.6,a\n-3.7,40.5,a\n40.3,-3.7,a\n40.3,-3.8,a\n-33.9,151.2,a\n",
            r"were swapped\): line 3\.",
        ),
    ],
)
def test_doubtful_positions_are_reported(tmp_path, caplog, content, note):
    read(tmp_path, content)
    assert re.search(note, caplog.text)


def test_keywords_are_split_as_by_hand():
    random = Random(0)
    for _ in range(300):
        marks = random.choice([";", ";,|", "; "])
        cells = ["".join(random.choices("aabbcc" + marks, k=random.randint(0, 6))) for _ in range(2)]
        expected = [[word.strip() for word in re.split("[;,|]", cell) if word.strip()] for cell in cells]
        assert Splitter(";,|")(cells) == expected


@pytest.mark.parametrize("count", [1, 9_000])
def test_names_give_the_terms_when_there_are_no_categories(tmp_path, count):
    assert read(tmp_path, "nom,lat,lon,type\n" + "Musée de l'Armée,1,2,\n" * count)[0].terms == ["musée", "armée"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("lat,lon,keywords\n", "no places"),
        ("lat,lon,keywords\n1,2,\n", "nothing to search by"),
        ("x,y,keywords\n1,2,a\n", "add --planar"),
        ("lat,latitude,lon,keywords\n1,1,2,a\n", "'lat', 'latitude'"),
        (CLEAN + '9,"Open,1,0,a\n10,,1,0,b\n', "line 4.*quotation marks"),
        (CLEAN + '9,"Inn,1.5,2.5,a\n10,Pizza 12",1.5,2.5,b\n', "line 4.*up to line 5"),
        ("Länge;Breite;X;Y;Art\n25;12,5;356560;5645280;Bad\n", "'Breite', 'Länge' and others in 'Y', 'X'"),
        ("lat,lon,x,y,type\n48.1,11.5,6.95,50.94,a\n", "'lat', 'lon' and others in 'y', 'x'"),
        ("lat;lon;type\n404.138.123;-36.921.123;a\n", "line 2 has '404.138.123'.*thousands"),
        ("lat;lon;type\n40°25'N;3°41'O;a\n", "3°41'O.*Write W or E"),
        ("type,lat,lon,phone,web\na,40,4138,-3,6921\n", "decimal commas"),
        (CLEAN + "id,name,lon,lat,keywords\n9,,24,60,a\n", "second header.*line 4"),
        (CLEAN + "8,,1,0,a\n", r"same id: '8' \(lines 3, 4\).*--id-column"),
        ("a,b,c\n1,2,3\n", "begins with 'a,b,c'.*--lat-column"),
        ("name,address\nA,Main Street\n", "no positions.*--position-column.*'address'"),
        ("start_lat,end_lat,lon,type\n1,1,2,a\n", "'start_lat', 'end_lat'.*--lat-column"),
        ("lat,lon,name_en,name_fr\n1,2,a,b\n", "'name_en', 'name_fr'.*--name-column"),
        ("lat,lon,type\n4473983,440825,a\n", "not degrees.*--crs"),
        ("wkt,type\nPOINT (440825 4473983),a\n", "not degrees.*--crs"),
        ("lat,lon,type\n139.7,35.6,a\n", "swapped.*--lat-column 'lon' --lon-column 'lat'"),
        ("lat,lon,type\n" + "139,35,a\n24,60,b\n16,48,c\n" * 3, "swapped"),
        ('location,type\n"139.7,35.6",a\n', "swapped.*--axis-order lon,lat"),
        ('coordinates,type\n"[24.9, 60.1]",a\n', "either axis.*--axis-order"),
        ("lat,lon,type\n" + "0,0,a\n" * 20, "no places.*0,0"),
    ],
)
def test_bad_tables_are_named(tmp_path, content, message):
    with pytest.raises(recoskq.DataError, match=f"places.csv.*{message}"):
        read(tmp_path, content)


def test_a_comma_that_may_mark_thousands_is_not_guessed(tmp_path):
    with pytest.raises(recoskq.DataError, match=r"Write 1234 or 1\.234"):
        read(tmp_path, 'x,y,keywords\n"1,234",0,a\n', planar=True)


def test_a_truncated_archive_is_named(tmp_path):
    with pytest.raises(recoskq.DataError, match="whole"):
        read(tmp_path, gzip.compress(CLEAN.encode())[:-12], "places.csv.gz")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "no places"),
        (([(1, 2, 3)], [["a"]]), "shape"),
        (([(1, 2)], ["cafe"]), "must be a list"),
        (([(1, 2)], [["a"], ["b"]]), "1 positions but 2 terms"),
        (([(1, 200)], [["a"]]), "longitude 200"),
        (([(1, 2)], [[7]]), "7 is not a word"),
    ],
)
def test_bad_columns_are_named(arguments, message):
    with pytest.raises(recoskq.DataError, match=message):
        recoskq.Places(*arguments)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", ["pipe.csv", "pipe.csv.gz"])
def test_a_pipe_gives_its_first_lines_before_its_end(tmp_path, name):
    os.mkfifo(pipe := tmp_path / name)
    rows, seen = (
        "".join(f"{Random(row).random()},Café Øst\n" for row in range(1000)).encode("cp1252"),
        threading.Event(),
    )

    def produce():
        with pipe.open("wb") as file:
            for _ in range(100):
                file.write(gzip.compress(rows, 1) if name.endswith(".gz") else rows)
            return seen.wait(20)

    with ThreadPoolExecutor(1) as pool:
        producer, lines = pool.submit(produce), toolkit.TextFile(pipe).lines()
        assert next(lines).endswith("Café Øst\n")
        seen.set()
        assert (sum(1 for _ in lines), producer.result()) == (99_999, True)
