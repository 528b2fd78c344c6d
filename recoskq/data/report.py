"""What a load used and what it left out."""

import re
from dataclasses import dataclass, field, replace

from recoskq.errors import listed, quoted

# Of the rows skipped for one reason, this many are remembered by their line or id.
_REMEMBERED = 1_000

# The folder of a path that starts at a root, a drive, a home or a parent. A source may name a part of its file after
# a comma, as in "/maps/trip.kml, Food/Drink", and a slash there is not the path's.
_FOLDER = re.compile(r"(?=[/\\~]|\.\.[/\\]|[A-Za-z]:[/\\])(?:(?!\.\w+, ).)*[/\\]", re.DOTALL)


@dataclass
class Skipped:
    count: int = 0
    where: list[int | str] = field(default_factory=list)


@dataclass
class Report:
    """An account of loading one source: which columns were used, and which rows were skipped and why.

    `columns` holds the titles used for each role, and `skipped` the rows by reason. `unit` is what the numbers in
    `skipped` count. `guessed` is set if the reader chose what the user might not expect.
    """

    source: str
    unit: str = "line"
    places: int = 0
    columns: dict[str, list[str]] = field(default_factory=dict)
    skipped: dict[str, Skipped] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    guessed: bool = False

    def skip(self, reason: str, *where: int | str) -> None:
        """Count rows that are left out, each given by its number or its id. `reason` reads like "no position"."""
        if where:
            skipped = self.skipped.setdefault(reason, Skipped())
            skipped.count += len(where)
            skipped.where += where[: _REMEMBERED - len(skipped.where)]

    def without_folder(self) -> "Report":
        """The report as a saved index keeps it. An index is passed on, and should not tell where its source lay."""
        found = _FOLDER.match(self.source)
        if not found:
            return self
        source = self.source[found.end() :]
        path = found[0] + source.partition(", ")[0]

        def short(text: str) -> str:
            name = path[found.end() :]
            text = text.replace(quoted(path), quoted(name)).replace(path, name)
            # If the folder is the root, it is not removed elsewhere in the text, since that would remove every slash.
            return text.replace(found[0], "") if len(found[0]) > 1 else text

        skipped = {
            short(reason): Skipped(rows.count, [short(row) if isinstance(row, str) else row for row in rows.where])
            for reason, rows in self.skipped.items()
        }
        return replace(self, source=source, skipped=skipped, notes=list(map(short, self.notes)))

    def summary(self) -> str:
        """One sentence with the number of places, and the columns that were used."""
        used = "; ".join(f"{role} from {listed(map(quoted, titles), 8)}" for role, titles in self.columns.items())
        return f"{quoted(self.source)}: {self.places:,} places{f'; {used}' if used else ''}."

    def losses(self, most: int = 10) -> list[str]:
        """A sentence for each reason, naming up to `most` rows, and then the notes."""
        lines = []
        for reason, skipped in self.skipped.items():
            shown = skipped.where[:most]
            unit = f"{self.unit}{'s' * (skipped.count > 1)} " if isinstance(shown[0], int) else ""
            rest = f" and {skipped.count - len(shown):,} more" if skipped.count > len(shown) else ""
            lines.append(f"skipped {skipped.count:,} ({reason}): {unit}{listed(shown, most)}{rest}.")
        return [f"{quoted(self.source)}: {line}" for line in lines + self.notes]
