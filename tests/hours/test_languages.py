import pytest

from recoskq.hours_syntax.rules import read


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Lun-Ven 9h30-17h", "Mo-Fr 09:30-17:00"),
        ("Du lundi au vendredi de 9h à 12h et de 14h à 17h; dimanche fermé", "Mo-Fr 09:00-12:00,14:00-17:00; Su off"),
        ("Mar-Dim 10h-24h", "Tu-Su 10:00-24:00"),
        ("Tous les jours 10h-2h", "Mo-Su 10:00-02:00"),
        ("Lunes a viernes 9:00-14:00", "Mo-Fr 09:00-14:00"),
        ("Montag bis Freitag 9-17 Uhr", "Mo-Fr 09:00-17:00"),
        ("Samstag und Sonntag 9.30 - 17.30 Uhr", "Sa,Su 09:30-17:30"),
        ("Dal martedì al sabato dalle 10:00 alle 18:00", "Tu-Sa 10:00-18:00"),
        ("Mar-Oct 10h-18h", "Mar-Oct 10:00-18:00"),
    ],
)
def test_hours_in_other_languages(typed, meant):
    assert read(typed) == read(meant) is not None


@pytest.mark.parametrize("typed", ["24h", "Fermé pour travaux", "Lun-Ven sur rendez-vous", "2h avant la marée"])
def test_other_words_stay_unknown(typed):
    assert read(typed) is None
