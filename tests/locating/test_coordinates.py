import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recoskq
from recoskq.locating.coordinates import read_pair


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("60.1699° N, 24.9384° E", (60.1699, 24.9384)),
        ("24.9384 E 60.1699 N", (60.1699, 24.9384)),
        ("30.5s 51.25w", (-30.5, -51.25)),
        ("(60,5° N; 24,25° E)", (60.5, 24.25)),
        ("60°30'36\"N 24°15'00\"E", (60.51, 24.25)),
        ("60° 30′ 36″ N, 24° 15′ 0″ W", (60.51, -24.25)),
        ("S 00° 30.000 E 024° 15.000", (-0.5, 24.25)),
        ("60 30 36 N 24 15 0 E", (60.51, 24.25)),
        ("-0°30', -24°15'", (-0.5, -24.25)),
        ("lon: -24.25, lat: -60.5", (-60.5, -24.25)),
        ('{"lat": -60.5, "lng": 24.25}', (-60.5, 24.25)),
        ("POINT (24.25 60.5)", (60.5, 24.25)),
        ("geo:60.5,24.25;u=30", (60.5, 24.25)),
        ("geo:0,0?q=60.5,24.25(Home)", (60.5, 24.25)),
        ("https://maps.example/#map=17/60.5/-24.25", (60.5, -24.25)),
        ("https://maps.example/place/X/@1.0,2.0,17z/data=!3d60.5!4d24.25", (60.5, 24.25)),
    ],
)
def test_written_coordinates(text, position):
    assert tuple(map(float, read_pair(text, planar=False))) == pytest.approx(position)
    assert read_pair(text, planar=True) is None


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.integers(-89 * 3600, 89 * 3600), st.integers(-179 * 3600, 179 * 3600), st.booleans())
def test_degrees_minutes_and_seconds_come_back(north, east, letter_first):
    def written(seconds, letters):
        angle, letter = f"{abs(seconds) // 3600}°{abs(seconds) // 60 % 60}'{abs(seconds) % 60}\"", letters[seconds < 0]
        return letter + angle if letter_first else angle + letter

    text = f"{written(north, 'NS')} {written(east, 'EW')}"
    assert read_pair(text, planar=False) == pytest.approx((north / 3600, east / 3600))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("40.4 N, 3.7 O", "Write E or W"),
        ("60 N, 24 S", "one of E and W"),
        ("60°70' N 24° E", "below 60"),
        ("-60.1 N 24.9 E", "the sign or the letter"),
        ("95° N 24° E", "latitude 95"),
    ],
)
def test_doubtful_coordinates_are_refused(helsinki, text, advice):
    with pytest.raises(recoskq.QueryError, match=advice):
        helsinki.search(["cafe"], at=text)


@pytest.mark.parametrize("name", ["12 W 34th St", "5 E", "Platz 12", "1 2 3"])
def test_an_address_is_no_pair_of_coordinates(name):
    assert read_pair(name, planar=False) is None
