"""A reader for recoskq."""

from pathlib import Path

import recoskq


class Lines:
    """Files named *.starter.txt, with a line for each place: name | lat | lon | term; term."""

    def __init__(self, *, encoding: str = "utf-8-sig") -> None:
        self.encoding = encoding

    def accepts(self, source: object) -> bool:
        """It is asked about every source, of any type."""
        return isinstance(source, str | Path) and str(source).lower().endswith(".starter.txt")

    def read(self, source: str | Path, planar: bool) -> recoskq.Places:
        try:
            text = Path(source).expanduser().read_text(self.encoding)
        except (UnicodeError, LookupError) as error:
            raise recoskq.DataError(f"Cannot decode {source}: {error}. Give its encoding.") from None
        intake, positions, terms, names = recoskq.Intake(str(source)), [], [], []
        for number, line in enumerate(text.splitlines(), 1):
            try:
                name, lat, lon, words = line.split("|")
                positions.append((float(lat), float(lon)))
            except ValueError:
                if line.strip():
                    intake.report.skip("not name | lat | lon | terms", number)
                continue
            terms.append([word.strip() for word in words.split(";") if word.strip()])
            names.append(name.strip())
        intake.add(positions, terms, names=names)
        return intake.finish()


@recoskq.hookimpl
def recoskq_readers() -> recoskq.Factories:
    return {"starter": Lines}
