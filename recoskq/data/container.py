"""A file of named arrays, with a checksum over every byte.

The file begins with MAGIC, the format's version, and the length and XXH3 checksum of a JSON header. The header
lists each array's type, shape and place in the body, and the checksum of each CHUNK of the body. The body starts
at the next multiple of ALIGNMENT, as does each array. Numbers are little-endian.
"""

import json
import os
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from recoskq.cache import drafted
from recoskq.chunks import in_chunks
from recoskq.data.columns import Array
from recoskq.data.editions import Editions, NotSaved, locked, real_path
from recoskq.data.file_bytes import file_bytes
from recoskq.errors import DataError, quoted
from recoskq.progress import progress_bar

MAGIC = b"\x89recoskq index\r\n"
VERSION = 1
ALIGNMENT, CHUNK = 64, 1 << 24

_START = struct.Struct("<16sQQQ")


def is_index(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a file that begins as a saved index does. The rest of the file is not checked."""
    if not os.path.isfile(path):
        return False
    with Path(path).open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def check_target(path: str | os.PathLike[str]) -> Path:
    """The real path to write to. It is refused if it holds another kind of file, or its folder is not writable."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise DataError(f"{quoted(path)} is not a path. Give one such as city.recoskq.")
    target, shown = real_path(path), quoted(os.fspath(path))
    is_empty = os.path.isfile(target) and not target.stat().st_size
    if os.path.exists(target) and not (is_empty or (os.access(target, os.R_OK) and is_index(target))):
        raise NotSaved(f"{shown} exists and is not a saved index, so it is left alone. Choose another name.")
    if not (os.path.isdir(target.parent) and os.access(target.parent, os.W_OK)):
        raise NotSaved(f"Cannot write {shown}: its folder is missing or read-only. Choose another.")
    return target


def write_container(
    path: str | os.PathLike[str],
    facts: Mapping[str, Any],
    arrays: Mapping[str, Array],
    editions: Editions | None = None,
) -> None:
    """Write the file in one step, and return once it is on disk.

    If `editions` has seen this file before and another writer has changed it since, it is refused.
    """
    target, editions = check_target(path), Editions() if editions is None else editions
    pieces, table, size = [], {}, 0
    for name, array in arrays.items():
        table[name] = dtype_to_descr(array.dtype), array.shape, size
        padding = -array.nbytes % ALIGNMENT
        pieces += [np.ascontiguousarray(array).reshape(-1).view(np.uint8), np.zeros(padding, np.uint8)]
        size += array.nbytes + padding
    header = json.dumps({**facts, "arrays": table, "size": size, "checksums": list(_checksums(pieces))}).encode()
    header += b" " * (-(_START.size + len(header)) % ALIGNMENT)
    start = _START.pack(MAGIC, VERSION, len(header), xxhash.xxh3_64_intdigest(header))
    try:
        with locked(path):
            editions.check(path)
            with drafted(target, durable=True) as draft:
                _write(draft, start + header, pieces, size)
                # Programs such as `cp` take no lock.
                check_target(path)
                editions.check(path)
            editions.note(path, start)
    except OSError as error:
        raise NotSaved(
            f"Cannot write {quoted(os.fspath(path))}, which needs {size / 1e6:,.1f} MB: {error.strerror or error}. "
            "Any earlier index there is unchanged. Make room, or choose another folder."
        ) from None


def _write(draft: Path, head: bytes, pieces: list[Array], size: int) -> None:
    with draft.open("wb") as file, progress_bar("Writing", total=size, unit="B") as bar:
        file.write(head)
        for piece in pieces:
            for start in range(0, len(piece), CHUNK):
                bar.update(file.write(piece[start : start + CHUNK].data))
        file.flush()
        # Waiting for the disk here leaves the least time between the last look at the target and its replacement.
        os.fsync(file.fileno())


def _checksums(pieces: list[Array]) -> Iterator[int]:
    digest, filled = xxhash.xxh3_64(), 0
    for piece in pieces:
        while len(piece):
            part, piece = piece[: CHUNK - filled], piece[CHUNK - filled :]
            digest.update(part.data)
            filled += len(part)
            if filled == CHUNK:
                yield digest.intdigest()
                digest, filled = xxhash.xxh3_64(), 0
    if filled:
        yield digest.intdigest()


def damaged(path: str | os.PathLike[str], fault: str) -> DataError:
    return DataError(f"The saved index {quoted(os.fspath(path))} {fault}. Copy it again, or rebuild it: recoskq build.")


def read_container(
    path: str | os.PathLike[str], editions: Editions | None = None
) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header's facts and the arrays, once every byte has passed its checksum. `editions` notes what was read."""
    file = Path(path).expanduser()
    # A large file of another kind is refused without being read.
    with file.open("rb") as opened:
        _check_start(path, opened.read(_START.size))
    content = file_bytes(file)
    _check_start(path, start := bytes(content[: _START.size]))
    if editions is not None:
        editions.note(path, start)
    _, version, length, checksum = _START.unpack(start)
    if version > VERSION:
        raise DataError(
            f"The saved index {quoted(os.fspath(path))} has format {version}, which is newer than this release's "
            f"format {VERSION}. Upgrade recoskq, or rebuild the index with this release."
        )
    header, body = content[_START.size :][:length], content[_START.size :][length:]
    if len(header) < length:
        raise damaged(path, "is cut short")
    if not version or xxhash.xxh3_64_intdigest(header) != checksum:
        raise damaged(path, "is corrupt")
    try:
        facts = json.loads(bytes(header))
        if len(body) != facts["size"]:
            raise damaged(path, "is cut short" if len(body) < facts["size"] else "has bytes after its end")
        if in_chunks(lambda part: xxhash.xxh3_64_intdigest(body[part]), len(body), CHUNK) != facts["checksums"]:
            raise damaged(path, "is corrupt")
        return facts, {name: _array(body, *entry) for name, entry in facts["arrays"].items()}
    except DataError:
        raise
    except (ArithmeticError, AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError):
        raise damaged(path, "is corrupt") from None


def _check_start(path: str | os.PathLike[str], start: bytes) -> None:
    if not start or not MAGIC.startswith(start[: len(MAGIC)]):
        raise damaged(path, "does not begin as one must" if start else "is empty")
    if len(start) < _START.size:
        raise damaged(path, "is cut short")


def _array(body: memoryview, description: Any, shape: list[int], offset: int) -> Array:
    kind = descr_to_dtype(description)
    if offset % ALIGNMENT or min(shape, default=0) < 0:
        raise ValueError(offset)
    # `frombuffer` refuses types that hold objects.
    return np.frombuffer(body, kind, int(np.prod(shape)), offset).reshape(shape)
