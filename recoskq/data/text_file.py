"""The text of a file, however it is compressed or encoded."""

import bz2
import codecs
import contextlib
import functools
import gzip
import io
import itertools
import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from recoskq.errors import DataError, listed, quoted
from recoskq.limits import MAX_UNPACKED_AT_ANY_RATIO, MAX_UNPACKED_RATIO

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "cp949", "gb18030", *(f"cp{page}" for page in range(1250, 1258)))

# A few accented letters fit many code pages about as well, so the commonest one starts with this much confidence.
_HEAD_START = {"cp1252": 0.06}

# A title or notes may stand above a header, in fewer than this many lines.
HEADER_WITHIN = 50

_BLOCK = 1 << 20
_CELL_ENDS = bytes.maketrans(b";\t\r\n", b",,,,")


class TextFile:
    """A text file that may be compressed and in any encoding. `content`, if given, is read in place of the file.

    Unless `encoding` is given, it is detected as the text is opened.
    """

    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None, content: bytes | None = None) -> None:
        self.path, self.shown = Path(path).expanduser(), quoted(os.fspath(path))
        self.encoding, self._content, self._lines = encoding, content, self._all_lines()
        self._packed_read = 0
        try:
            "".encode(encoding or "utf-8")
        except (LookupError, ValueError):
            raise DataError(f"There is no encoding {quoted(encoding)}. Try utf-8, cp1252 or utf-16.") from None

    @staticmethod
    def members(archive: zipfile.ZipFile) -> list[str]:
        """The files in an archive, less those that macOS adds."""
        return [name for name in archive.namelist() if not re.search(r"(^|/)(__MACOSX/|\.[^/]*$)|/$", name)]

    @property
    def most_unpacked(self) -> int:
        """The most bytes that the file may unpack to. The size of a pipe is what has come through it so far."""
        return max(MAX_UNPACKED_RATIO * (self.path.stat().st_size or self._packed_read), MAX_UNPACKED_AT_ANY_RATIO)

    def check_unpacked(self, size: int) -> None:
        """Refuses the file if `size` bytes are too many. Readers that unpack a file in their own way call this too."""
        if size > self.most_unpacked:
            raise DataError(
                f"{self.shown} unpacks to over {self.most_unpacked / 1e6:,.0f} MB, which is past the limit of "
                f"{MAX_UNPACKED_RATIO} times a file's size or {MAX_UNPACKED_AT_ANY_RATIO / 1e6:.0f} MB, whichever is "
                "more. If it should be so large, unpack it first, or save it as plain CSV."
            )

    @property
    def _is_packed(self) -> bool:
        return self._content is None and self.path.suffix.lower() in (".zip", *_OPENERS)

    @contextlib.contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        def count_packed(size: int) -> None:
            self._packed_read = size

        with self.path.open("rb") if self._content is None else io.BytesIO(self._content) as file:
            if not self._is_packed:
                yield file
                return
            opener = _OPENERS.get(self.path.suffix.lower())
            with opener(_Measured(file, count_packed)) if opener else self._member(file) as unpacked:
                yield io.BufferedReader(_Measured(unpacked, self.check_unpacked), _BLOCK)

    def _member(self, file: IO[bytes]) -> IO[bytes]:
        with zipfile.ZipFile(file) as archive:
            names = self.members(archive)
            tables = [name for name in names if name.lower().endswith((".csv", ".tsv", "json", "jsonl"))] or names
            if len(tables) != 1:
                raise DataError(f"{self.shown} holds {listed(map(quoted, tables)) or 'nothing'}. Unpack one table.")
            self.check_unpacked(archive.getinfo(tables[0]).file_size)
            return archive.open(tables[0])

    @contextlib.contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. A failure to read them, or too many of them, becomes a `DataError`."""
        try:
            with self._open() as file:
                yield file
        except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            cause = getattr(error, "strerror", None) or error
            raise DataError(f"Cannot read {self.shown}: {cause}. Check the path, and that the file is whole.") from None

    @contextlib.contextmanager
    def text(self) -> Iterator[IO[str]]:
        with self.binary() as opened, contextlib.ExitStack() as copies:
            file: IO[bytes] = opened
            if self._is_packed and self.path.is_file():
                # Unpacked first, a file past the limit is refused before any time is spent on its rows.
                file = copies.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(opened, file, _BLOCK)
                file.seek(0)
            if self._content is not None or self.path.is_file():
                self.encoding = self.encoding or _encoding_of(file)
            else:
                # A pipe cannot be read twice, and may have no end, so its first whole lines decide.
                file = ahead = io.BufferedReader(cast(io.RawIOBase, opened), _BLOCK)
                start = ahead.peek()
                self.encoding = self.encoding or _encoding_of(io.BytesIO(start[: start.rfind(b"\n") + 1] or start))
            try:
                yield io.TextIOWrapper(file, self.encoding, newline="")
            except UnicodeError as error:
                raise DataError(
                    f"{self.shown} is not {self.encoding} text ({getattr(error, 'reason', error)}). Save it in UTF-8, "
                    "or name the encoding of a table of places with --encoding."
                ) from None

    @functools.cached_property
    def head(self) -> list[str]:
        """The first lines."""
        return list(itertools.islice(self._lines, HEADER_WITHIN))

    def lines(self, after: int = 0) -> Iterator[str]:
        """Each line with its ending. They can be read only once. `after` is how many of the first lines to skip."""
        return itertools.chain(self.head[after:], self._lines)

    def _all_lines(self) -> Iterator[str]:
        with self.text() as text:
            # Files that were joined have a byte-order mark before each part.
            yield from map(str.lstrip, text, itertools.repeat("\ufeff"))


class _Measured(io.RawIOBase):
    """A stream that tells `check` how many bytes it has given so far."""

    def __init__(self, stream: Any, check: Callable[[int], None]) -> None:
        self._stream, self._check, self._size = stream, check, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read1(len(buffer))
        self._size += len(block)
        self._check(self._size)
        buffer[: len(block)] = block
        return len(block)


def _encoding_of(file: IO[bytes]) -> str:
    """The encoding that chardet finds for the first cells that are not ASCII, however far into the file they are."""
    block = next(itertools.filterfalse(bytes.isascii, iter(lambda: file.read(_BLOCK), b"")), b"") + file.read(_BLOCK)
    file.seek(0)
    if not block:
        return "utf-8"
    import chardet

    cells = block.translate(_CELL_ENDS).split(b",")
    sample = b" ".join(cell for cell in cells if not cell.isascii())
    found = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS, max_bytes=20_000)
    confidence = {codecs.lookup(guess["encoding"] or "utf-8").name: guess["confidence"] for guess in found}
    return max(confidence, key=lambda name: confidence[name] + _HEAD_START.get(name, 0))
