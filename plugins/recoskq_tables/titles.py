"""What columns are called, in English, Spanish, French and German."""

import functools
import re
from collections.abc import Iterable

from recoskq import fold
from recoskq_tables.choices import Choices

_LAT = "(lat|latitude|latitud|latitudine|breitengrad|geogr\\w* breite|ylat)"
_LON = "(lon|lng|longitude|longitud|longitudine|l(a|ae)ngengrad|geogr\\w* l(a|ae)nge|xlong?)"
_FRAME = "(geo|gps|wgs|84|epsg|4326|dd|deg|degrees|dec|decimal|coord\\w*|koord\\w*|location|position|point|geometry)"
_NAME = "(name|nombre|nom|nome)"
_KIND = "(type|tipo|typ|kind|art|class|clase|classe|klasse|genre|nature)"
_CATEGORY = (
    "(sub ?|sous |unter|haupt|main |primary |secondary |top |basic )?"
    "(category|categories?|categorias?|kategorien?|tipologia|typologie|rubri(k|que)s?|themes?|temas?|thema|themen"
    "|thematiques?|tematicas?)"
)
_ACCESS = "(is|has|acc?ess?\\w*|zugang\\w*|friendly|en|de|para|aux?|pour)"
_WHEELCHAIR = "(wheel ?chairs?|rollstuhl\\w*|barrierefrei\\w*|pmr|sillas? de ruedas|fauteuils? roulants?|disabled)"
_WORDS = "(key ?words?|tags?|palabras? claves?|etiquetas|mots? (cles?|clefs?)|(schlag|stich)w(o|oe)rt(er?)?)"

# A name, a type or an id of one of these is not the place's own.
_OTHER_THING = re.compile(
    r"\b(street|st|road|addr|address|city|town|county|state|country|district|borough|ward|neighbou?rhood|region|area"
    r"|owner|contact|first|last|user|file|image|photo|source|operator|brand|agency|geometry|geom|geo|element|osm|object"
    r"|via|vial|calle|num|numero|barrio|distrito|municipio|provincia|localidad|acceso"
    r"|voie|rue|commune|com|ville|departement|dep|dept|reg|epci|quartier|arrondissement|contrat|acces"
    r"|strasse|stadt|ort|bezirk|gemeinde|kreis|postal|zip|insee|ine|phone|value|parent|dataset|url|icon|colou?r)"
    r"(e?[sn])?\b"
)
_ROW_NUMBER = re.compile(r"((serial|row|item) )?(n|no|nro|num|numero|number)( (de? ?)?(ordre|orden|registro|fiche))?")
_STREET = re.compile(r"\b(street|road|address|via|calle|direccion|voie|rue|adresse|strasse|rua)\b")
_CODE = re.compile(r"\b(ids?|code|cod|codigo)\b")


def _with(word: str) -> str:
    return f"(.* )?{word}( .*)?"


def _framed(word: str) -> str:
    return f"({_FRAME} ?)*{word}( ?{_FRAME})*"


# For each role, the patterns of its titles' keys, from the surest to the loosest.
_PATTERNS = {
    "lat": [_LAT, _framed(_LAT), "breite", _with(_LAT), _framed("breite"), _with("\\w+latitude?")],
    "lon": [
        f"{_LON}|long",
        _framed(f"({_LON}|long)"),
        "l(a|ae)nge",
        _with(f"({_LON}|long)"),
        _framed("l(a|ae)nge"),
        _with("\\w+longitude?"),
    ],
    "x": ["x", _framed("x") + "|easting|rechtswert|ostwert", _with("(x|easting|xcoord\\w*|utmx)")],
    "y": ["y", _framed("y") + "|northing|hochwert|nordwert", _with("(y|northing|ycoord\\w*|utmy)")],
    "position": [
        _with(f"(geo ?point|{_LAT} ?({_LON}|long)|({_LON}|long) ?{_LAT})"),
        _with("(geometry|geometrie|geometria|geom|wkt|wkb|shape|geojson)"),
        _with(
            "(coords?|coordinates?|coordenadas|coordonnees|\\w*koordinaten?|position|posicion|location|geo ?loc\\w*"
            "|georeferenc\\w*|localisation|localizacion|ubicacion|standort|gps|geo|point|punto|punkt|xy|x y)"
        ),
    ],
    "id": [
        "id",
        "pk|identifier|identifiant|identificador|kennung|uuid|(place|poi|osm|fsq place|full) ?id",
        "object ?id|fid|gid|ogc fid|record ?id|global ?id",
        "(lfd )?nr|nummer|code|ref|reference|referencia|(id|identifiant|identificador|codigo)( .*)?|.* (id|identifier)",
    ],
    "name": [
        "name|names primary",
        "nombre|nom|nome",
        "title|titulo|titre|titel|bezeichnung|denominacion|denomination|libelle|intitule",
        "label|(place|poi|site|facility|business) ?name",
        _with(_NAME),
        "einrichtung|objekt|etablissement|equipement|establecimiento|equipamiento|recurso|facility|venue|attraction",
        f"{_NAME}\\w{{4,}}|\\w{{4,}}name",
        # As the variables of SPARQL queries are called.
        "(rdfs|(skos )?pref|item|place|poi|entity|subject|s) ?label|(dc|dct|dcterms) title",
    ],
    "keywords": [
        f"{_WORDS}( \\d| names?| labels?)?",
        f"({_CATEGORY}|{_KIND}s?|sub ?type|subtipo|fclass|cuisine|amenity)( \\d| name| names| label| labels)?"
        "|instance( of)? label"
        "|categories (primary|main|alternate)|taxonomy (primary|alternates|hierarchy)|(fsq )?category labels",
        _with(f"({_CATEGORY}|{_WORDS}|{_KIND}|activit(y|e)|actividad|branche)"),
    ],
    "hours": [
        "opening hours",
        "(opening|open|business|operating|visiting) ?(hours?|ho|times?)|hours( of operation)?|(o|oe)ffnungsz\\w*"
        "|horarios?( de (apertura|atencion|visitas?))?|(horaires?|heures)( d ?ouverture)?",
    ],
    "wheelchair": ["wheelchair", f"({_ACCESS} )*{_WHEELCHAIR}( {_ACCESS})*", "access?ib(le|ility|ilite|ilidad)"],
}

# From this rank on, a title may be about another thing.
_LOOSE = {"id": 3, "name": 4, "keywords": 2}
_COMPILED = {role: list(map(re.compile, patterns)) for role, patterns in _PATTERNS.items()}

_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)")
_REPEAT = re.compile(r" \(\d+\)$")


@functools.lru_cache(4096)
def key_of(title: str) -> str:
    """The title's words: "geo lat wgs 84" for `geoLat (WGS84)`."""
    return " ".join(re.findall(r"[^\W_]+", fold(_WORD_START.sub(" ", _REPEAT.sub("", title[:200])))))


def ranked(role: str, titles: Iterable[str]) -> list[list[str]]:
    """The titles that may have the role, by how surely they do."""
    patterns = _COMPILED[role]
    ranks: list[list[str]] = [[] for _ in patterns]
    for title in titles:
        key = key_of(title)
        rank = next((rank for rank, pattern in enumerate(patterns) if len(key) < 60 and pattern.fullmatch(key)), None)
        if rank is not None and not _is_false_friend(role, key, rank):
            ranks[rank].append(title)
    return ranks


def _is_false_friend(role: str, key: str, rank: int) -> bool:
    if role in ("lat", "lon"):
        return bool(_COMPILED["position"][0].fullmatch(key))
    if role in ("x", "y"):
        # In Spanish, y is also "and".
        return bool(re.search(r"\bx y\b|\w{3} y \w{4}", key))
    if rank < _LOOSE.get(role, rank + 1):
        return False
    if role == "id":
        return bool(_OTHER_THING.search(key) or _COMPILED["keywords"][-1].fullmatch(key))
    return bool(_CODE.search(key) or _OTHER_THING.search(re.sub("^(nombre|nom)|name$", "", key)))


def numbers_rows(title: str, next_title: str) -> bool:
    """Whether the title says only "number", and the next one does not make that a house's."""
    is_number = title.strip() == "#" or (title.strip().lower() != "n" and _ROW_NUMBER.fullmatch(key_of(title)))
    return bool(is_number and not _STREET.search(key_of(next_title)))


def lat_first(title: str) -> bool | None:
    """Whether the title says that its pairs begin with the latitude."""
    key = key_of(title)
    if re.search(f"({_LON}|long) ?{_LAT}", key):
        return False
    return True if _COMPILED["position"][0].fullmatch(key) else None


def _has(role: str, titles: list[str], choices: Choices) -> bool:
    if named := choices.named(role):
        return bool(set(map(key_of, named)) & set(map(key_of, titles)))
    return role in _PATTERNS and any(ranked(role, titles))


def names_axes(titles: list[str], choices: Choices) -> bool:
    return any(all(_has(role, titles, choices) for role in roles) for roles in (("lat", "lon"), ("x", "y")))


def names_position(titles: list[str], choices: Choices) -> bool:
    return names_axes(titles, choices) or _has("position", titles, choices)


def header_fit(titles: list[str], choices: Choices) -> int:
    """How well a row does as the header: by how many of its cells have a role, and if it has no numbers."""
    if len(titles) < 2:
        return 0
    known = [title for title in titles[:500] if any(_has(role, [title], choices) for role in (*_PATTERNS, "text"))]
    if not known or sum(bool(re.fullmatch(r"-?\d+[.,]\d+", title)) for title in titles) > 1:
        return 0
    return len(known) + 1000 * names_position(known, choices)
