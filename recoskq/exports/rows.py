"""An answer as a table with a row for each match: CSV, or a data frame."""

import csv
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from recoskq.errors import PartError
from recoskq.exports.stops import tours
from recoskq.results import Match, Result
from recoskq.routes.route import finite
from recoskq.space import arguments_of
from recoskq.text import fold, inert

if TYPE_CHECKING:
    import pandas


def to_csv(answer: Result) -> str:
    text, columns = io.StringIO(), _columns(answer)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([inert(row[column]) for column in columns] for row in _rows(answer))
    return text.getvalue()


def to_frame(answer: Result) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise PartError("A data frame needs pandas. Install it with: pip install pandas") from error
    rows, columns = list(_rows(answer)), _columns(answer)
    cells = {name: [row[name] for row in rows] for name in columns}
    return pandas.DataFrame({name: np.array(cells[name], kind) for name, kind in columns.items()})


def _columns(answer: Result) -> dict[str, type]:
    return {
        "alternative": int,
        "stop": int,
        "keyword": object,
        **({"people": object} if answer.people else {}),
        "id": object,
        "name": object,
        **dict.fromkeys(arguments_of(answer.planar), float),
        "term": object,
        "similarity": float,
        "how": object,
        **({"hours": object} if any(match.hours for match in answer.matches) else {}),
        **({"merit": float} if any(match.merit is not None for match in answer.matches) else {}),
        "distance": float,
        "leg_length": float,
        "leg_seconds": float,
        "status": object,
        "cost": float,
        "credit": object,
    }


def _rows(answer: Result) -> Iterator[dict[str, Any]]:
    for alternative, group, _, stops in tours(answer):
        for stop in stops:
            for number, match in enumerate(stop.matches):
                # Only a stop's first row has the leg, so that the column adds up to the route.
                leg = None if number else stop.leg
                yield {
                    "alternative": alternative,
                    "stop": stop.number,
                    "people": _who_asked(group, match),
                    **match.to_dict(),
                    **stop.place.to_dict(),
                    "leg_length": leg and finite(leg.length),
                    "leg_seconds": leg and leg.seconds,
                    "status": group.status,
                    "cost": group.cost,
                    "credit": group.credit,
                }


def _who_asked(group: Result, match: Match) -> str:
    asked = fold(match.keyword), match.place.id
    return "; ".join(
        person.name for person in group.people if asked in [(fold(own.keyword), own.place.id) for own in person.matches]
    )
