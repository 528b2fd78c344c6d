"""The flags of the commands that answer requests: the backends on offer, and the requests' limits."""

import re
from argparse import ArgumentParser, Namespace

from recoskq.cli.options import PARTS, given
from recoskq.errors import SpecError, listed, quoted

_BACKEND_EXAMPLE = "--backend streets distance=network"


def add_backends(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("searches").add_argument
    add(
        "--backend",
        action="append",
        nargs="+",
        default=[],
        metavar=("NAME", "PART=SPEC"),
        help=f"also offer these parts, such as: {_BACKEND_EXAMPLE}; a name alone is a similarity; repeatable",
    )
    add("--max-time", type=float, metavar="SECONDS", help="the largest time limit of a request; default: 5")
    add("--scale", type=float, help="the scale of requests that give none; default: 1000 m, or 1 if planar")


def backend_specs(arguments: Namespace) -> dict[str, dict[str, str]]:
    """The specs of each backend's parts. A backend has the default one's parts, except for those that it names."""
    default = given(arguments, PARTS)
    backends = {"default": default}
    for name, *parts in arguments.backend:
        specs = {kind: spec for kind, _, spec in (part.partition("=") for part in parts)} or {"similarity": name}
        if not (re.fullmatch(r"\w[\w -]{0,39}", name) and specs.keys() <= set(PARTS) and all(specs.values())):
            raise SpecError(
                f"--backend {quoted(' '.join([name, *parts]))} must be a short name, then PART=SPEC for any of "
                f"{listed(PARTS)}. For example: {_BACKEND_EXAMPLE}"
            )
        if name in backends:
            raise SpecError(f"Two backends are called {quoted(name)}. Rename one.")
        backends[name] = default | specs
    return backends
