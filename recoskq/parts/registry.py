"""Finds the plugins, and makes parts from specs."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import entry_points
from importlib.util import find_spec
from operator import attrgetter
from typing import Any

import pluggy

from recoskq.errors import PartError, SpecError, cause, listed, quoted
from recoskq.parts import hookspecs
from recoskq.parts.blame import Blame
from recoskq.parts.python_files import load_file, load_name
from recoskq.parts.specs import bind_options, parameters_of, parse_spec

HOOKS = {
    "index": "recoskq_spatial_indexes",
    "distance": "recoskq_location_distances",
    "similarity": "recoskq_term_similarities",
    "parser": "recoskq_parsers",
    "cost": "recoskq_costs",
    "solver": "recoskq_solvers",
    "reader": "recoskq_readers",
}

# The attributes that make an object a part of each kind. It needs at least one from each tuple.
_METHODS = {
    "index": ("build",),
    "distance": ("__call__", "prepare"),
    "similarity": ("__call__", "prepare"),
    "parser": ("__call__", "prepare"),
    "cost": ("__call__", "prepare", "plan"),
    "solver": ("solve",),
    "reader": ("read",),
}

_NO_HOOK = "it has no function marked with @recoskq.hookimpl"


@dataclass(frozen=True)
class Registration:
    """One named factory or ready part, and the plugin that registered it."""

    kind: str
    name: str
    package: str
    factory: Any

    @property
    def options(self) -> dict[str, inspect.Parameter]:
        parameters = parameters_of(self.factory) or {}
        return {name: parameter for name, parameter in parameters.items() if name != "parts"}

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.factory) or "").partition("\n")[0]


class Registry:
    """The catalogue of parts, which makes one from its spec.

    It has those of the installed plugins, and of any `plugins` given: objects with hooks, or paths of files.
    """

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self.failures: dict[str, str] = {}
        self.registrations: list[Registration] = []
        manager = pluggy.PluginManager("recoskq")
        manager.add_hookspecs(hookspecs)
        # Each look at a distribution's name parses its metadata again.
        name_of_dist = functools.cache(attrgetter("name"))
        for entry in sorted(entry_points(group="recoskq"), key=lambda entry: entry.value):
            package = f"{entry.module} ({name_of_dist(entry.dist)})" if entry.dist else entry.module
            self._add(manager, package, entry.load)
        for plugin in [plugins] if isinstance(plugins, str | os.PathLike) else plugins:
            if isinstance(plugin, str | os.PathLike):
                self._add_file(manager, os.fspath(plugin))
            else:
                self._add(manager, name_of(plugin), lambda plugin=plugin: plugin)  # type: ignore[misc]

    def _add_file(self, manager: pluggy.PluginManager, path: str) -> None:
        module = load_file(path)
        self._add(manager, path, lambda: module)
        if path in self.failures:
            why = self.failures[path]
            fix = f". To use a function without one, give {path}:NAME as the part." if _NO_HOOK in why else ""
            raise PartError(f"The plugin {quoted(path)} failed to load: {why}{fix}")

    def _add(self, manager: pluggy.PluginManager, package: str, load: Callable[[], object]) -> None:
        """Call one plugin's hooks on their own, so that its failure leaves the others whole."""
        try:
            plugin = load()
            if manager.is_registered(plugin):
                return
            manager.register(plugin, name=str(id(plugin)))
            hooks = {hook.name for hook in manager.get_hookcallers(plugin) or ()}
            if unknown := hooks - set(HOOKS.values()):
                raise LookupError(f"there is no hook {listed(unknown)}; the hooks are {listed(HOOKS.values())}")
            if not hooks:
                raise LookupError(_NO_HOOK)
            others = manager.get_plugins() - {plugin}
            found = [
                Registration(kind, name, package, factory)
                for kind, hook in HOOKS.items()
                if hook in hooks
                for factories in manager.subset_hook_caller(hook, others)()
                for name, factory in factories.items()
            ]
            for registration in found:
                if not (callable(registration.factory) or _is_part(registration.kind, registration.factory)):
                    raise TypeError(f"{registration.name!r} is neither a {registration.kind} nor a factory of one")
            self.registrations += found
        except (Exception, SystemExit) as error:
            self.failures[package] = cause(error)

    @property
    def failure_note(self) -> str:
        """A note on the plugins that failed to load, to end a message about a missing part."""
        return "".join(f" The plugin {plugin} failed to load: {why}" for plugin, why in self.failures.items())

    def names(self, kind: str) -> list[str]:
        """The names of the parts of one kind, such as "solver"."""
        return sorted({entry.name for entry in self.registrations if entry.kind == kind})

    def entry(self, kind: str, name: str) -> Registration:
        for entry in self.registrations:
            if (entry.kind, entry.name) == (kind, name):
                return entry
        path, _, function = name.rpartition(":")
        if path:
            return Registration(kind, name, path, load_name(path, function))
        raise SpecError(
            f"There is no {kind} {quoted(name)}. Choose from: {listed(self.names(kind))}.{self.failure_note}"
        )

    def obstacle(self, entry: Registration) -> str | None:
        """Why the part cannot load, as far as one can tell without importing it."""
        packages = [
            other.package for other in self.registrations if (other.kind, other.name) == (entry.kind, entry.name)
        ]
        if len(packages) > 1:
            return f"{' and '.join(packages)} both claim that name. Remove or rename one of them."
        modules, install = getattr(entry.factory, "requires", ((), ""))
        missing = [module for module in modules if find_spec(module.partition(".")[0]) is None]
        return f"it needs {listed(missing)}. Install with: {install}" if missing else None

    def create(self, kind: str, spec: object, /, **given: object) -> Any:
        """The part that a spec names. Any other object is taken as the part itself.

        `given` are further options, for values that a spec cannot spell, such as some paths.
        """
        part = self._from_spec(kind, spec, given) if isinstance(spec, str) else spec
        if isinstance(part, type) and _has_methods(kind, part):
            raise SpecError(f"{part.__name__} is a class, and the {kind} must be an object. Give {part.__name__}().")
        if not _is_part(kind, part):
            raise SpecError(
                f"{quoted(spec)} is not a usable {kind}. Give a name ({listed(self.names(kind))}), "
                f"or an object with the method {' or '.join(_METHODS[kind])}."
            )
        return part

    def _from_spec(self, kind: str, spec: str, given: dict[str, object]) -> object:
        name, options = parse_spec(spec)
        entry, title = self.entry(kind, name), f"{kind} {name!r}"
        if obstacle := self.obstacle(entry):
            raise PartError(f"The {title} cannot load: {obstacle}")
        parameters = parameters_of(entry.factory)
        if parameters is None and options and inspect.isfunction(entry.factory):
            raise SpecError(
                f"The {title} is a plain function, so it has no option {quoted(next(iter(options)))}. "
                "To take options, name a class, or a function with only those as parameters that returns the part."
            )
        arguments = bind_options(title, {**options, **given}, entry.options)
        if parameters is None:
            return entry.factory
        if "parts" in parameters:
            arguments["parts"] = self
        with Blame(f"The {title} of {entry.package} cannot load"):
            return entry.factory(**arguments)


def _is_part(kind: str, part: object) -> bool:
    return not isinstance(part, type) and _has_methods(kind, part)


def _has_methods(kind: str, part: object) -> bool:
    return any(hasattr(part, method) for method in _METHODS[kind])


def name_of(part: object) -> str:
    """What messages call a part that was given as a spec or as an object."""
    if isinstance(part, str):
        return parse_spec(part)[0]
    return getattr(part, "__name__", type(part).__name__)
