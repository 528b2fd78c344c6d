"""Writes a new plugin package from the templates."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from recoskq.errors import SpecError, quoted
from recoskq.parts.registry import Registry

_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_LONGEST = 40

_IN_HELSINKI = "recoskq search cafe museum --data helsinki --at Ateneum --similarity exact"
_SEARCHES = {
    "similarity": "recoskq search bakerry musem --data helsinki --at Ateneum --similarity starter",
    "distance": f"{_IN_HELSINKI} --distance starter",
    "index": f"{_IN_HELSINKI} --index starter",
    "parser": 'recoskq search "2 museum, cafe" --data helsinki --at Ateneum --similarity exact --parser starter',
    "cost": f"{_IN_HELSINKI} --cost starter",
    "solver": f"{_IN_HELSINKI} --solver starter",
    "reader": "recoskq search cafe museum --data tests/town.starter.txt --at 60.17,24.94 --similarity exact",
}


def write_package(name: str, kind: str, folder: Path | None = None) -> tuple[Path, list[str]]:
    """Returns the package's folder, and the commands that install, test and use it from there."""
    name = re.sub("^recoskq[-_]", "", name)
    module = f"recoskq_{name.replace('-', '_')}"
    _check_name(name, kind, module)
    package = module.replace("_", "-")
    folder = folder or Path(package)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise SpecError(f"{quoted(str(folder))} already exists. Choose another name, or another folder with --output.")

    commands = ["pip install -e . pytest", "pytest", _SEARCHES[kind].replace("starter", name)]
    values = {"name": name, "kind": kind, "module": module, "package": package, "commands": "\n".join(commands)}
    texts = {
        "pyproject.toml": Template(_template("pyproject.toml.in")).substitute(values),
        "README.md": Template(_template("README.md.in")).substitute(values),
        f"{module}.py": _template(f"{kind}.py").replace("starter", name),
        f"tests/test_{module}.py": _template(f"{kind}_tests.py").replace("starter", name),
    }
    if kind == "reader":
        texts[f"tests/town.{name}.txt"] = _template("town.starter.txt")
    (folder / "tests").mkdir(parents=True)
    try:
        for path, text in texts.items():
            (folder / path).write_text(text, encoding="utf-8")
    except OSError:
        # Half a package would stand in the way of the next try.
        for path in texts:
            (folder / path).unlink(missing_ok=True)
        (folder / "tests").rmdir()
        raise
    return folder, commands


def _template(name: str) -> str:
    return (files(__name__) / "templates" / name).read_text(encoding="utf-8")


def _check_name(name: str, kind: str, module: str) -> None:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST:
        raise SpecError(
            f"{quoted(name)} cannot name a plugin. Use up to {_LONGEST} lower-case letters, digits and hyphens, "
            "beginning with a letter, such as my-idea."
        )
    registry = Registry()
    if name in registry.names(kind):
        owner = registry.entry(kind, name).package
        raise SpecError(f"The {kind} of {owner} already has the name {name!r}. Choose another.")
    if find_spec(module):
        raise SpecError(f"The name {name!r} would replace the installed module {module}. Choose another name.")
