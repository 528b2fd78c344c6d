"""What a load used and what it left out."""

from dataclasses import dataclass, field

from recoskq.errors import listed, quoted

# Of the rows skipped for one reason, this many are remembered by their line or id.
_REMEMBERED = 1_000


@dataclass
class Skipped:
    count: int = 0
    where: list[int | str] = field(default_factory=list)


@dataclass
class Report:
    """One source's load. `columns` holds the titles used for each role, and `skipped` the rows by reason.

    `unit` is what the numbers in `skipped` count. `guessed` is set if the reader chose what the user might not expect.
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

    def summary(self) -> str:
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
