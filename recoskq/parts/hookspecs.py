"""The seven hooks. Each is called once for an engine, and returns named factories.

A factory's keyword arguments are the part's options. One named `parts` receives the engine's `Registry`
instead, from which it can obtain other parts. Import heavy libraries inside the factory, so that listing
plugins stays quick. A function that has positional parameters, or a ready object, is taken as the part itself.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import pluggy

Factories: TypeAlias = Mapping[str, object]
Factory = TypeVar("Factory", bound=Callable[..., Any])

hookspec = pluggy.HookspecMarker("recoskq")
hookimpl = pluggy.HookimplMarker("recoskq")


def requires(*modules: str, install: str) -> Callable[[Factory], Factory]:
    """Declare the modules that a factory imports, and the command that installs them."""

    def declare(factory: Factory) -> Factory:
        factory.requires = modules, install  # type: ignore[attr-defined]
        return factory

    return declare


@hookspec
def recoskq_spatial_indexes() -> Factories:
    """Factories of `Index`."""
    raise NotImplementedError


@hookspec
def recoskq_location_distances() -> Factories:
    """Factories of `Distance`, or such functions themselves."""
    raise NotImplementedError


@hookspec
def recoskq_term_similarities() -> Factories:
    """Factories of `Similarity`, or functions of a keyword and a `Label` that return 0 to 1."""
    raise NotImplementedError


@hookspec
def recoskq_parsers() -> Factories:
    """Factories of `Parser`, or such functions themselves."""
    raise NotImplementedError


@hookspec
def recoskq_costs() -> Factories:
    """Factories of `Cost`, or such functions themselves."""
    raise NotImplementedError


@hookspec
def recoskq_solvers() -> Factories:
    """Factories of `Solver`."""
    raise NotImplementedError


@hookspec
def recoskq_readers() -> Factories:
    """Factories of `Reader`."""
    raise NotImplementedError
