"""What a result depends on, so that a later run reuses it only if none of that has changed."""

import os
import pickle
import platform
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import xxhash

import recoskq


def of_values(*values: object) -> str:
    digest = xxhash.xxh3_128()
    pickler = pickle.Pickler(SimpleNamespace(write=digest.update), protocol=5)
    # Without pickle's memo, equal values give equal bytes whether or not they are one object.
    pickler.fast = True
    pickler.dump(values)
    return digest.hexdigest()


def of_path(path: Path) -> str:
    """The fingerprint of a file, or of all in a folder. That of a script covers its neighbours, which it may import."""
    files: Iterable[Path] = [path]
    if os.path.isdir(path):
        files = (file for file in path.rglob("*") if "__pycache__" not in file.parts)
    elif path.suffix == ".py":
        files = path.parent.glob("*.py")
    digest = xxhash.xxh3_128()
    for file in sorted(filter(os.path.isfile, files)):
        digest.update(os.fsencode(file.relative_to(path.parent)))
        # An unreadable file is passed over here. The code that needs it reports the error.
        with suppress(OSError), file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def of_code() -> str:
    """The fingerprint of recoskq and the installed plugins, which can be edited in place without a new version."""
    packages = {entry.module.partition(".")[0] for entry in metadata.entry_points(group="recoskq")}
    modules = (sys.modules.get(name) for name in sorted({"recoskq", "recoskq_models", "recoskq_ontologies", *packages}))
    files = [Path(module.__file__) for module in modules if module and module.__file__]
    return of_values([of_path(file.parent if file.stem == "__init__" else file) for file in files])


def versions() -> dict[str, str]:
    """The versions of recoskq, Python, the installed plugins, and the libraries that recoskq can use."""
    names = {entry.dist.name for entry in metadata.entry_points(group="recoskq") if entry.dist}
    requirements = (each for each in metadata.requires("recoskq") or () if not re.search("extra == .(test|lint)", each))
    names |= {re.split(r"[^\w.-]", requirement)[0] for requirement in requirements}
    found = {"recoskq": recoskq.__version__, "python": platform.python_version()}
    for name in sorted(names - found.keys()):
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def machine() -> str:
    return f"{platform.platform()}, {os.cpu_count()} cores"
