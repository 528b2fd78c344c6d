"""Declares an option once. The checks, the Python signature, the flags and the API's schema all derive from that."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from recoskq.errors import QueryError, listed, quoted
from recoskq.query.values import Value

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    """One option: its default, the kind of value that it takes, and its help."""

    name: str
    default: Any
    value: Value
    help: str
    metavar: str | None  # what stands for the value in a flag's help
    section: str  # the heading under which that help appears


_declared: dict[type, dict[str, Option]] = {}


def option(default: Any, value: Value, help: str, metavar: str | None = None, section: str = "search") -> Any:
    """A dataclass field that is an option."""
    return dataclasses.field(default=default, metadata={"option": (value, help, metavar, section)})


def options_in(kind: type) -> dict[str, Option]:
    """The options that a dataclass declares, by name."""
    if kind not in _declared:
        fields = [field for field in dataclasses.fields(kind) if "option" in field.metadata]
        _declared[kind] = {field.name: Option(field.name, field.default, *field.metadata["option"]) for field in fields}
    return _declared[kind]


class Declared:
    """A frozen dataclass of options, each of which is checked and brought into a hashable form as it is made."""

    def __post_init__(self) -> None:
        values = vars(self)
        for name, default, value, _, _, _ in options_in(type(self)).values():
            if values[name] is not default:
                values[name] = value.check(name, values[name])

    def chosen(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        declared = options_in(type(self))
        return {name: value for name, each in declared.items() if (value := getattr(self, name)) != each.default}

    def to_dict(self) -> dict[str, Any]:
        """The options that differ from their defaults, as JSON values."""
        declared = options_in(type(self))
        return {name: declared[name].value.to_json(value) for name, value in self.chosen().items()}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.to_dict().items())})"


def refuse_unknown(given: Iterable[object], known: Iterable[str], what: str) -> None:
    choices = list(known)
    for name in given:
        if name not in choices:
            raise QueryError(f"There is no {what} {quoted(name)}. Choose from: {listed(choices, len(choices))}.")


def with_signature(*kinds: type) -> Callable[[Function], Function]:
    """A decorator that shows these classes' options in place of a function's `**options`, for `help` and editors."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        declared = [each for kind in kinds for each in options_in(kind).values()]
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        added = [
            inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default)
            for each in declared
            if each.name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=own + added)
        lines = "".join(f"\n- `{each.name}`: {each.help}" for each in declared)
        function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n{lines}"
        return function

    return decorate
