"""A position's two numbers, as people write them and as maps hand them out."""

import re

from recoskq.data.numerals import read_coordinate
from recoskq.errors import QueryError, quoted

_NUMBER = r"[-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?|\.\d+|nan|inf)"
_DECIMAL_COMMAS = re.compile(r"\s*([-+]?\d+),(\d+)(?:\s*;\s*|,?\s+)([-+]?\d+),(\d+)\s*")
_PAIR = re.compile(rf"[(\[\s]*({_NUMBER})(?:\s*[,;]\s*|\s+)({_NUMBER})[)\]\s]*", re.IGNORECASE)

_LAT, _LON = (rf"(?P<{axis}>[-+]?\d+(?:\.\d+)?)" for axis in ("lat", "lon"))
_IS_LAT, _IS_LON = r"\blat(?:itude)?\W{1,4}?", r"\b(?:lon|lng|long|longitude)\W{1,4}?"

# In a link, a marker is preferred to the middle of the view. These and the angles are compiled only if they are needed.
_LABELLED = [
    rf"\W*{_IS_LAT}{_LAT}\W+{_IS_LON}{_LON}\W*",
    rf"\W*{_IS_LON}{_LON}\W+{_IS_LAT}{_LAT}\W*",
    rf"point ?\( ?{_LON} {_LAT} ?\)",
    rf"https?://\S*(?:mlat=|!3d){_LAT}(?:&mlon=|!4d){_LON}\S*",
    rf"(?:https?://|geo:)\S*[?&](?:q|ll|query|coordinate)={_LAT}(?:,|%2C)\+?{_LON}.*",
    rf"(?:https?://\S*(?:/@|#map=[\d.]+/)|geo:){_LAT}[,/]{_LON}\S*",
]


def _angle(decimals: str) -> str:
    """Degrees, minutes and seconds, each followed by its mark or by a space."""
    part = rf"\d{{1,3}}(?:{decimals}\d+)?(?!\d)"
    return rf"""[-+]?{part}(?: ?[°º˚:]? ?{part}(?: ?['′’´:]? ?{part})?)? ?(?:['′’´]{{1,2}}|["″”°º˚])?"""


_ANGLES = [
    pattern.replace("ANGLE", _angle(decimals))
    for decimals in (r"\.", ",")
    for pattern in (
        r"(?P<first>ANGLE) ?(?P<one>[NSEWO])[ ,;/]*(?P<second>ANGLE) ?(?P<other>[NSEWO])",
        r"(?P<one>[NSEWO]) ?(?P<first>ANGLE)[ ,;/]*(?P<other>[NSEWO]) ?(?P<second>ANGLE)",
        r"(?P<one>)(?P<other>)(?P<first>(?=[^ ,]+ ?[°º˚])ANGLE)[ ,;/]+(?P<second>(?=[^ ]+ ?[°º˚])ANGLE)",
    )
]

Pair = tuple[str, str] | tuple[float, float]


def read_pair(text: str, planar: bool) -> Pair | None:
    """The latitude and longitude, or x and y, if the text is a position and not a name."""
    text = text.replace("−", "-")
    if parts := _DECIMAL_COMMAS.fullmatch(text):
        return f"{parts[1]}.{parts[2]}", f"{parts[3]}.{parts[4]}"
    if pair := _PAIR.fullmatch(text):
        return pair[1], pair[2]
    if planar:
        return None
    text = " ".join(text.split())
    for pattern in _LABELLED:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return found["lat"], found["lon"]
    angles = next(
        filter(None, (re.fullmatch(pattern, text.strip("()[] "), re.IGNORECASE) for pattern in _ANGLES)), None
    )
    return angles and _by_hemisphere(text, angles)


def _by_hemisphere(text: str, found: re.Match[str]) -> tuple[float, float]:
    one, other = found["one"].upper(), found["other"].upper()
    if "O" in (one, other):
        raise QueryError(f"In {quoted(text)}, O is east in German and west in French or Spanish. Write E or W.")
    if one and (one in "NS") == (other in "NS"):
        raise QueryError(f"The position {quoted(text)} needs one of N and S, and one of E and W.")
    first, second = _degrees(text, found["first"], one), _degrees(text, found["second"], other)
    return (second, first) if one in ("E", "W") else (first, second)


def _degrees(text: str, angle: str, hemisphere: str) -> float:
    parts = re.findall(r"[-+]?[\d.,]+", angle)
    if angle.startswith("-") and hemisphere in ("N", "E"):
        raise QueryError(
            f"In {quoted(text)}, {parts[0]} is negative but marked {hemisphere}. Keep the sign or the letter."
        )
    marked = "".join(part + mark for part, mark in zip(parts, "°'\"", strict=False))
    if not all(part.lstrip("-+").isdigit() for part in parts[:-1]) or (
        (degrees := read_coordinate(marked + hemisphere, degrees=True)) is None
    ):
        raise QueryError(
            f"In {quoted(text)}, {quoted(angle.strip())} is no angle. Minutes and seconds are below 60, and only the "
            "last part may have decimals."
        )
    return degrees
