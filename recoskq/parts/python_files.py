"""Runs a Python file that the user named, so that a plugin can be tried without packaging it."""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from recoskq.errors import PartError, SpecError, cause, listed, quoted
from recoskq.parts.blame import line_in

_loading = threading.RLock()


def load_file(path: str | os.PathLike[str]) -> ModuleType:
    """The file as a module. It runs once in a process, and again after an edit."""
    shown = quoted(os.fspath(path))
    if not os.fspath(path).endswith(".py"):
        raise SpecError(f"The plugin {shown} is no Python file. Give a path that ends in .py.")
    try:
        file = Path(os.path.expanduser(path)).resolve()
        source = file.read_bytes()
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise SpecError(f"Cannot read the plugin {shown} from {Path.cwd()}: {why}. Check the path.") from None
    # Under its own name, a file called json.py would replace that library.
    name = f"recoskq_file_{hashlib.sha256(bytes(file) + source).hexdigest()[:16]}"
    with _loading:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(file)
            try:
                with _neighbours(file.parent):
                    exec(compile(source, file, "exec"), vars(module))
            except BaseException as error:
                del sys.modules[name]
                if isinstance(error, KeyboardInterrupt):
                    raise
                raise PartError(f"The plugin {shown} failed to load{line_in(error, file)}: {cause(error)}") from error
        return sys.modules[name]


@contextmanager
def _neighbours(folder: Path) -> Iterator[None]:
    """Let the folder's files be imported, unless an installed package has the same name.

    They are forgotten afterwards, since another plugin's folder may have files of the same names.
    """
    if str(folder) in sys.path:
        yield
        return
    before = set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        added = sys.modules.keys() - before
        own = {name for name in added if "." not in name and _lies_in(sys.modules[name], folder)}
        for name in added:
            if name.partition(".")[0] in own:
                del sys.modules[name]
        sys.path.remove(str(folder))


def _lies_in(module: ModuleType, folder: Path) -> bool:
    places = vars(module).get("__path__") or [vars(module).get("__file__") or ""]
    return any(Path(place).parent == folder for place in places)


def load_name(path: str, name: str) -> object:
    """What the file calls by that name."""
    module = load_file(path)
    if hasattr(module, name):
        return getattr(module, name)
    own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
    problem = f"{quoted(path)} has nothing called {quoted(name)}" if name else f"{quoted(path)} names no part"
    raise SpecError(f"{problem}. Write {path}:NAME. The file defines: {listed(own) or 'no function or class'}.")


class FunctionInFile:
    """The function that a reference such as `my.py:name` names, for a part that takes a function as an option.

    It pickles as its file's absolute path, so another process can load it from any working folder.
    """

    def __init__(self, reference: str) -> None:
        path, _, name = (f"{reference}:" if reference.endswith(".py") else reference).rpartition(":")
        function = load_name(path, name)
        if not callable(function):
            raise SpecError(f"{quoted(reference)} is a {type(function).__name__}. Name a function of that file.")
        self._function, file = function, Path(os.path.expanduser(path)).resolve()
        self._reference = f"{file}:{name}"
        # Messages may reach a server's clients, so they name no folder.
        self.__name__ = f"{file.name}:{name}"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return FunctionInFile, (self._reference,)
