"""Where the caches are kept between runs, and how an entry gets there whole."""

import glob
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

_ABANDONED_AFTER = 3600.0


def cache_home() -> Path:
    return Path(os.environ.get("RECOSKQ_CACHE") or user_cache_path("recoskq"))


def cache_folder(*names: str) -> Path | None:
    """A folder under `RECOSKQ_CACHE` or the user's cache, or None if it cannot be written."""
    folder = cache_home().joinpath(*names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


@contextmanager
def drafted(target: Path, *, durable: bool = False) -> Iterator[Path]:
    """A path at which to write a file or a folder. It becomes `target` in one step, and only if all went well.

    After a power cut, `target` is whole, but may be the earlier one. A `durable` file is sure to be the new one.
    """
    prefix = f".{target.name[:100]}.draft-"
    for abandoned in target.parent.glob(glob.escape(prefix) + "*"):
        # A process that was killed could not clear up after itself.
        with suppress(OSError):
            if all(time.time() - path.stat().st_mtime > _ABANDONED_AFTER for path in (abandoned, *abandoned.iterdir())):
                shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=prefix) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        # Otherwise a power cut can leave a file of the right name and size that is full of zeros.
        for path in filter(Path.is_file, (draft, *draft.rglob("*"))):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        if os.path.isfile(target):
            shutil.copymode(target, draft)
        # Windows has no way to flush a folder.
        if durable and os.name == "posix":
            _replace_durably(draft, target)
        else:
            draft.replace(target)


def _replace_durably(draft: Path, target: Path) -> None:
    """The new name is on disk only once its folder is flushed. If that fails, the earlier file is put back."""
    earlier = draft.with_name(f"{draft.name[:100]}.earlier")
    existed, folder = target.exists(), os.open(target.parent, os.O_RDONLY)
    try:
        # Some file systems have no hard links, which must not stop a save.
        with suppress(OSError):
            earlier.hardlink_to(target)
        draft.replace(target)
        try:
            os.fsync(folder)
        except BaseException:
            if existed:
                earlier.replace(target)
            else:
                target.unlink()
            raise
    finally:
        os.close(folder)
