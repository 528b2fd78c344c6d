"""Reads a file of word vectors, in the format that its content shows."""

import io
import lzma
import re
import zlib
from pathlib import Path
from typing import Any

from recoskq import DataError
from recoskq.toolkit import TextFile
from recoskq_embeddings.text_vectors import read_text
from recoskq_embeddings.vector_store import Vectors

_HEAD = 1 << 16

_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_FASTTEXT = (793712314).to_bytes(4, "little")
_ARCHIVE = re.compile(rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ")
_FIRST_WORD = re.compile(rb"\d+ (\d+) *\r?\n\S+ ")
_NUMBERS = re.compile(rb"[-+.\deE]+[ \t]+[-+.\deE]+\s")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_vectors(path: Path, allow_pickle: bool) -> tuple[list[str], Vectors]:
    """The words in the file's order, and a row for each."""
    import gensim

    # gensim would take a relative name such as `s3:x` for an address.
    name, shown = str(path.absolute()), repr(str(path))
    try:
        with gensim.utils.open(name, "rb") as file:
            head, packed = file.read(_HEAD), TextFile(path)
            file.seek(packed.most_unpacked)
            packed.check_unpacked(file.tell() + len(file.read(1)))
        if _ARCHIVE.match(head):
            raise DataError(f"{shown} is an archive. Unpack it; only files named .gz, .bz2 or .xz are read packed.")
        if _PICKLE.match(head) and not allow_pickle:
            raise DataError(
                f"{shown} is a pickle, gensim's own format, which can run any code as it loads. If you trust it, "
                "add the option allow_pickle=true. Otherwise ask for it in word2vec format."
            )
        if loader := _binary_loader(head):
            return _load(loader, name, shown)
        with gensim.utils.open(name, "rb") as file:
            return read_text(io.TextIOWrapper(file, encoding="utf-8-sig"), shown)
    except UnicodeError as error:
        raise DataError(
            f"{shown} is neither binary word vectors nor UTF-8 text ({error}). If it is text, save it in UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise unreadable(shown, error) from None


def unreadable(shown: str, error: Exception) -> DataError:
    cause = getattr(error, "strerror", None) or error
    return DataError(f"Cannot read word vectors from {shown}: {cause}. Check the path, and that the file is whole.")


def _binary_loader(head: bytes) -> Any:
    from gensim.models import KeyedVectors, fasttext

    if _PICKLE.match(head):
        return KeyedVectors.load
    if head.startswith(_FASTTEXT):
        return fasttext.load_facebook_vectors
    if _is_word2vec_binary(head):
        # The original tool cuts long words short, even within a character.
        return lambda name: KeyedVectors.load_word2vec_format(name, binary=True, unicode_errors="replace")
    return None


def _is_word2vec_binary(head: bytes) -> bool:
    """Whether the vectors are binary. Text has the same header, and read as binary it gives silent garbage."""
    first = _FIRST_WORD.match(head)
    if not first or _NUMBERS.match(head, first.end()):
        return False
    return bool(_CONTROL.search(head)) or not head[first.end() :][: 4 * int(first[1])].isascii()


def _load(loader: Any, name: str, shown: str) -> tuple[list[str], Vectors]:
    try:
        loaded = loader(name)
        # A whole model keeps its vectors in `wv`. gensim leaves a slot empty for each repeated word.
        keyed = getattr(loaded, "wv", loaded)
        return [str(word) for word in keyed.index_to_key[: len(keyed.vectors)] if word is not None], keyed.vectors
    except Exception as error:
        # A damaged file fails in any way, down to a MemoryError for a wrong header.
        raise unreadable(shown, error) from error
