"""A parser for recoskq."""

import re
from typing import Any

import recoskq


def shopping_list(sentence: str) -> dict[str, Any]:
    """Items between commas. "2 museum" asks for two, and "-Starbucks" refuses a place."""
    wishes, refused = [], []
    for item in filter(None, map(str.strip, sentence.split(","))):
        if item.startswith("-"):
            refused.append(item[1:])
        elif counted := re.fullmatch(r"([1-9]) (.+)", item):
            wishes.append(recoskq.Wish(counted[2], count=int(counted[1])))
        else:
            wishes.append(recoskq.Wish(item))
    return {"keywords": wishes, "exclude": refused}


@recoskq.hookimpl
def recoskq_parsers() -> recoskq.Factories:
    return {"starter": shopping_list}
