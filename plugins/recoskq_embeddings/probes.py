"""The texts on which a model's floor is calibrated. The two lists are model-labelled."""

import random
from string import ascii_lowercase


def _listed(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


# Kinds of place, as the labels of a data set would name them.
KINDS = _listed("""
    restaurant, cafe, bar, pub, fast food, bakery, butcher, supermarket, convenience, kiosk, greengrocer, deli,
    pizza, sushi, burger, kebab, ice cream, seafood, chinese, italian, indian, mexican, vegan, wine, tea, chocolate,
    cheese, hotel, hostel, guest house, camp site, apartment, museum, gallery, artwork, theatre, cinema, library,
    nightclub, casino, zoo, viewpoint, attraction, castle, monument, memorial, ruins, statue, fountain, church,
    place of worship, cemetery, park, garden, playground, beach, marina, swimming pool, fitness centre, stadium,
    tennis, golf course, sauna, massage, hairdresser, beauty, cosmetics, tattoo, pharmacy, hospital, clinic,
    dentist, optician, veterinary, bank, atm, post office, police, embassy, town hall, school, university,
    kindergarten, toilets, bench, drinking water, recycling, parking, fuel, car rental, car wash, taxi, bus stop,
    station, ferry terminal, bicycle, clothes, shoes, jewelry, bag, books, toys, gift, florist, furniture, hardware,
    electronics, mobile phone, computer, music, sports, antiques, pet, laundry, tailor, stationery, tobacco, mall,
    marketplace, travel agency, information, community centre
""")

# Real words and phrases that ask for none of those kinds.
UNRELATED = _listed("""
    algebra, asteroid, avalanche, bacteria, blizzard, boredom, bulldozer, calculus, carbon, chromosome, comet,
    compiler, courage, democracy, diagonal, doubt, drought, earthquake, eclipse, electron, envy, equator, erosion,
    evolution, friction, galaxy, geometry, glacier, grammar, gravity, helium, hurricane, hypothesis, iceberg,
    inflation, irony, jealousy, kilogram, lava, lightning, logarithm, magnet, metaphor, missile, molecule, monsoon,
    neutron, nostalgia, orbit, paragraph, patience, percentage, photosynthesis, plankton, pronoun, quarrel, radar,
    rectangle, rumour, satellite, shadow, sarcasm, syllable, symmetry, thunder, tornado, tractor, triangle, tundra,
    turbine, uranium, velocity, verb, voltage, whisper, wisdom, yesterday, zinc, although, seventeen, purple,
    slowly, perhaps, forget, multiply, evaporate, hesitate, invisible, narrow, obsolete, reluctant, anvil, catapult,
    conveyor belt, oil rig, space shuttle, black hole, prime number, nuclear reactor, solar wind, past tense,
    square root, tectonic plate, climate change, speed of light, foreign policy, bad luck, second opinion,
    wind tunnel, coal mine, barbed wire, hot air, long division, time travel, quantum physics, sand storm,
    steam roller, north pole, binary code, chain reaction
""")

_KEYBOARDS = (
    (ascii_lowercase,),
    (ascii_lowercase,),
    ("bcdfghjklmnpqrstvwxz",),
    ("asdfghjklqwxz0123",),
    ("bdfgklmnprstvxz", "aeiouy", "bdfglmnprxz"),
)


def nonsense(count: int) -> list[str]:
    """Strings of mashed keys, some of which can be pronounced. Every fifth has two words."""
    # Only `random()` is sure to give the same numbers in every version of Python.
    draw = random.Random(0).random

    def word(rows: tuple[str, ...]) -> str:
        keys = (rows[at % len(rows)] for at in range(4 + int(6 * draw())))
        return "".join(row[int(len(row) * draw())] for row in keys)

    keyboards = (_KEYBOARDS[int(len(_KEYBOARDS) * draw())] for _ in range(count))
    return [f"{word(rows)} {word(rows)}" if number % 5 == 4 else word(rows) for number, rows in enumerate(keyboards)]
