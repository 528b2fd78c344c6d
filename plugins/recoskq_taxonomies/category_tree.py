"""A category tree in CSV: a column for each level, a column of parents, or a column of paths."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from recoskq import DataError, fold
from recoskq_taxonomies.outline import ALTERNATIVE, PREFERRED, Entry, Outline

# What a column holds, by its folded title. The first that fits wins.
_ROLES = {
    "parent": r"(parent|broader)( ?(id|key|code|category|concept))?",
    "path": r"(\w+ )?(path|taxonomy|hierarchy)",
    "key": r"(\w+ )?(id|key|code)",
    "label": r"(category |pref ?)?(label|name)",
    "synonyms": r"synonyms?|alias(es)?|alt ?labels?",
    "level": r"(sub ?|main |top )*(theme|category|speciali?ty|level|group|class|type|kind|concept|child) ?\d*|l\d+",
}

# A title or notes may stand above the header, in at most this many lines.
_HEADER_WITHIN = 20

Row = dict[str, list[str]]


def read_category_tree(content: bytes, file: Path, skipped: list[str]) -> Outline | None:
    """The tree, or None if the content is not such a table."""
    is_table = file.suffix.lower() in (".csv", ".tsv")
    try:
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=""))
    except UnicodeError as error:
        if is_table:
            raise DataError(f"{str(file)!r} is not UTF-8 text ({error}). Save it as CSV in UTF-8.") from None
        return None
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        # What only RDF's syntaxes begin with, so that a comment in one is not taken for a header.
        if re.match(r"\s*([<@{\[]|(prefix|base)\s)", line, re.IGNORECASE):
            return None
        for delimiter in ",;\t|" if not line.startswith("#") else "":
            titles = [title.strip() for title in next(csv.reader([line[:10_000]], delimiter=delimiter), [])]
            if roles := _roles(titles):
                skipped += [
                    f"the column {title!r}" for title, role in zip(titles, roles, strict=True) if title and not role
                ]
                return _outline(list(_rows(lines, number, delimiter, titles, roles, file)))
    if is_table:
        raise DataError(
            f"{str(file)!r} has no header of a category tree. Name its columns category and parent, "
            "or level 1, level 2 and so on."
        )
    return None


def _roles(titles: list[str]) -> list[str]:
    """Each column's role, or nothing if this is not the header of a tree."""
    roles = [next((role for role, name in _ROLES.items() if re.fullmatch(name, fold(title))), "") for title in titles]
    counts = Counter(roles)
    has_parents = counts["parent"] and (counts["key"] or counts["level"] or counts["label"])
    return roles if has_parents or counts["path"] or counts["level"] > 1 else []


def _rows(
    lines: list[str], header: int, delimiter: str, titles: list[str], roles: list[str], file: Path
) -> Iterator[Row]:
    records = csv.reader(lines[header:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for record in records:
            cells = [cell.strip() for cell in record]
            if any(cells[len(roles) :]):
                raise csv.Error(f"it has {len(cells)} cells, not {len(roles)}")
            if any(cells) and cells != titles:
                row: Row = defaultdict(list)
                for role, cell in zip(roles, cells + [""] * len(roles), strict=False):
                    row[role].append(cell)
                yield row
    except csv.Error as error:
        raise DataError(
            f"{str(file)!r}, line {header + records.line_num}: {error}. "
            f"Check its quotation marks, and quote any value that holds {delimiter!r}."
        ) from None


def _outline(rows: list[Row]) -> Outline:
    outline: Outline = defaultdict(Entry)
    chain: list[str] = []
    keys_at = defaultdict(set)
    for row in rows:
        key = next(filter(None, row["key"]), "")
        labels = row["label"]
        if row["parent"]:
            labels = [*row["level"], *labels]
            key = key or next(filter(None, labels), "")
            chain = [row["parent"][0]] if row["parent"][0] else []
        elif row["path"]:
            chain = [step.strip(" '\"") for step in re.split("[,>]", row["path"][0].strip("[]")) if step.strip()]
        else:
            # In an outline, blank cells on the left repeat the row above.
            indent = next((level for level, cell in enumerate(row["level"]) if cell), 0)
            chain = [*chain[:indent], *filter(None, row["level"])]
        if key and chain and not row["parent"]:
            keys_at[chain[-1]].add(key)
        steps = chain if not key or (key in chain[-1:] and not row["parent"]) else [*chain, key]
        for level, step in enumerate(steps):
            outline[step].parents.update(steps[max(level - 1, 0) : level])
        for step in steps[-1:]:
            synonyms = [word.strip() for cell in row["synonyms"] for word in re.split("[;|,]", cell)]
            outline[step].labels += [(text, "", PREFERRED) for text in labels if text]
            outline[step].labels += [(text, "", ALTERNATIVE) for text in synonyms if text]
    _merge_keys(outline, keys_at)
    return outline


def _merge_keys(outline: Outline, keys_at: dict[str, set[str]]) -> None:
    """A category's only key is another name for it. Where it has several, they are kinds of it."""
    for category, (key, *others) in keys_at.items():
        if key != category and not others:
            outline[key].parents.discard(category)
            outline[key].equivalents.add(category)
