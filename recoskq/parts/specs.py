"""Specs: `name` or `name:key=value,key=value`. A part's name may be `file.py:function`."""

import inspect
import os
import re
import typing
from collections.abc import Callable, Mapping
from typing import Any

from recoskq.errors import SpecError, listed, quoted

# A comma separates options only before `key=`, so that a value may hold commas.
_NEXT_OPTION = re.compile(r",(?=\s*[\w-]+\s*=)")
# In `name:key=file.py`, the file is only an option's value.
_IN_FILE = re.compile(r"(?!\s*[\w-]+\s*:\s*[\w-]+\s*=)\s*(.+?\.py)(?::\s*([^:=]*?))?\s*(?::(.*))?", re.DOTALL)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    name, _, rest = spec.partition(":")
    if found := _IN_FILE.fullmatch(spec):
        name, rest = f"{found[1]}:{found[2] or ''}", found[3] or ""
    options: dict[str, str] = {}
    for option in _NEXT_OPTION.split(rest) if rest.strip() else ():
        key, equals, value = option.partition("=")
        key = key.strip().replace("-", "_")
        if not (key and equals and value):
            raise SpecError(f"{quoted(option)} in {quoted(spec)} is not an option. Write name:key=value,key=value.")
        if key in options:
            raise SpecError(f"{quoted(spec)} gives the option {key!r} twice. Keep one.")
        options[key] = value if value.isspace() else value.strip()
    return name.strip(), options


def without_option(spec: str, key: str) -> str:
    name, options = parse_spec(spec)
    return _written(name, {other: value for other, value in options.items() if other != key})


def anchored(source: Any) -> Any:
    """An existing file's absolute path, which means the same in any working folder. Any other value is unchanged."""
    is_file = isinstance(source, str | os.PathLike) and os.path.exists(source)
    return os.path.abspath(source) if is_file else source  # noqa: PTH100


def anchored_spec(spec: Any) -> Any:
    """The spec with absolute paths for the files that it names."""
    if not isinstance(spec, str):
        return spec
    name, options = parse_spec(spec)
    files = {
        key: anchored(options[key]) for key in ("file", "model", "ontology", "corrections", "adapted") if key in options
    }
    functions = {key: _anchored_function(value) for key, value in options.items() if ".py:" in value}
    return _written(_anchored_function(name), options | functions | files)


def _anchored_function(reference: str) -> str:
    """`file.py:name` with the file's absolute path."""
    path, colon, function = reference.rpartition(":")
    return f"{anchored(path)}{colon}{function}"


def _written(name: str, options: Mapping[str, str]) -> str:
    return f"{name}:{','.join(f'{key}={value}' for key, value in options.items())}" if options else name


def parameters_of(factory: Any) -> dict[str, inspect.Parameter] | None:
    """A factory's named parameters, or None if it is itself the part: it takes positional ones, or is no function."""
    try:
        parameters = inspect.signature(factory).parameters
    except (TypeError, ValueError):
        return None
    named = {}
    for name, parameter in parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        positional = parameter.kind != parameter.KEYWORD_ONLY and parameter.default is parameter.empty
        if positional and name != "parts" and not isinstance(factory, type):
            return None
        named[name] = parameter
    return named


def bind_options(title: str, options: Mapping[str, object], known: Mapping[str, inspect.Parameter]) -> dict[str, Any]:
    """The options as arguments, converted to the types that their parameters declare."""
    for key, parameter in known.items():
        if parameter.default is parameter.empty and key not in options:
            raise SpecError(f"The {title} needs the option {key!r}. Add :{key}=VALUE to its name.")
    for key in options:
        if key not in known:
            fix = f"Its options are: {listed(known)}." if known else "It takes none."
            raise SpecError(f"The {title} has no option {quoted(key)}. {fix}")
    return {key: _convert(title, text, known[key]) if isinstance(text, str) else text for key, text in options.items()}


def _convert(title: str, text: str, parameter: inspect.Parameter) -> object:
    annotation = parameter.annotation
    if isinstance(annotation, str):
        kinds = re.findall(r"\w+", annotation)
    elif annotation is parameter.empty:
        kinds = [type(parameter.default).__name__]
    else:
        kinds = [getattr(kind, "__name__", "") for kind in typing.get_args(annotation) or [annotation]]
    conversions: list[tuple[str, Callable[[str], object], str]] = [
        ("str", str, "text"),
        ("bool", lambda word: _TRUTHS[word.lower()], "true or false"),
        ("float", float, "a number"),
        ("int", int, "a whole number"),
    ]
    for kind, convert, expected in conversions:
        if kind in kinds:
            try:
                return convert(text)
            except (KeyError, ValueError):
                raise SpecError(
                    f"The option {parameter.name}={quoted(text)} of the {title} must be {expected}."
                ) from None
    return text
