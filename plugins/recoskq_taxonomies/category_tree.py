"""A category tree in CSV: a column for each level, a column of parents, or a column of paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from recoskq import DataError, fold
from recoskq.toolkit import Delimited, TextFile
from recoskq_taxonomies.concept_outline import ALTERNATIVE, PREFERRED, Entry, Outline

# What a column holds, by its folded title. The first that fits wins.
_ROLES = {
    "parent": r"(parent|broader)( ?(id|key|code|category|concept))?",
    "path": r"(\w+ )?(path|taxonomy|hierarchy)",
    "key": r"(\w+ )?(id|key|code)",
    "label": r"(category |pref ?)?(label|name)",
    "synonyms": r"synonyms?|alias(es)?|alt ?labels?",
    "level": r"(sub ?|main |top )*(theme|category|speciali?ty|level|group|class|type|kind|concept|child) ?\d*|l\d+",
}

# Only a line of RDF begins like this. Checking for it keeps a comment in an RDF file from being taken for a header.
_RDF = re.compile(r"\s*([<@{\[]|(prefix|base)\s)", re.IGNORECASE)

# How spreadsheets and databases write that there is no parent, folded.
_NO_PARENT = ("", "0", "null", "none", "nan", "n/a")

Row = dict[str, list[str]]


def read_category_tree(content: bytes, file: Path, skipped: list[str]) -> Outline | None:
    """The tree, or None if the content is not such a table."""
    is_table = file.suffix.lower() in (".csv", ".tsv")
    try:
        table = Delimited(TextFile(file, content=content), lambda titles: bool(_roles(titles)))
    except DataError:
        if is_table:
            raise
        return None
    if (roles := _roles(titles := table.header.titles)) and not any(map(_RDF.match, table.above)):
        skipped += [f"the column {title!r}" for title, role in zip(titles, roles, strict=True) if title and not role]
        rows = list(_rows(table, roles))
        return _from_parents(rows, file) if "parent" in roles else _from_chains(rows)
    if is_table:
        raise DataError(
            f"{str(file)!r} has no header of a category tree. Name its columns category and parent, "
            "or level 1, level 2 and so on."
        )
    return None


def _roles(titles: list[str]) -> list[str]:
    """Each column's role, or nothing if this is not the header of a tree."""
    if not titles or titles[0].startswith("#"):
        return []
    roles = [next((role for role, name in _ROLES.items() if re.fullmatch(name, fold(title))), "") for title in titles]
    counts = Counter(roles)
    has_parents = counts["parent"] and (counts["key"] or counts["level"] or counts["label"])
    return roles if has_parents or counts["path"] or counts["level"] > 1 else []


def _narrowness(title: str) -> tuple[bool, int, bool, int]:
    """Orders the levels where their titles tell: theme, category, sub category, speciality; level 1, level 2."""
    return "special" in title, title.count("sub"), title != "theme", int(re.sub(r"\D", "", title)[:9] or 0)


def _rows(table: Delimited, roles: list[str]) -> Iterator[Row]:
    order = sorted(range(len(roles)), key=lambda column: _narrowness(fold(table.header.titles[column])))
    for _, columns, faults in table.batches(1 << 12):
        for line, fault in faults.items():
            raise table.error(line, f"{fault}. Quote any value that holds {table.header.delimiter!r}")
        for cells in zip(*columns, strict=True):
            row: Row = defaultdict(list)
            for column in order:
                row[roles[column]].append(cells[column])
            yield row


def _from_parents(rows: list[Row], file: Path) -> Outline:
    outline: Outline = defaultdict(Entry)
    key_of: dict[str, str] = {}
    parents = []
    for row in rows:
        labels = [text for text in row["level"] + row["label"] if text]
        if key := _key(row) or (labels and key_of.setdefault(fold(labels[0]), labels[0])):
            key_of.update((fold(label), key) for label in labels if fold(label) not in key_of)
            _describe(outline[key], labels, row)
            parents.append((key, row["parent"][0]))
    for key, written in parents:
        # A column of whole numbers with gaps is often saved as decimals.
        spellings = (written, written.removesuffix(".0"), key_of.get(fold(written), ""))
        parent = next((spelling for spelling in spellings if spelling in outline), None)
        if parent is None and written != "-1" and fold(written) not in _NO_PARENT:
            if rows[0]["key"]:
                raise DataError(
                    f"{str(file)!r} gives {key!r} the parent {written!r}, which has no row. "
                    "Add one, or leave the cell empty."
                )
            parent = key_of[fold(written)] = written
            outline[parent] = Entry()
        if parent:
            outline[key].parents.add(parent)
    return outline


def _from_chains(rows: list[Row]) -> Outline:
    outline: Outline = defaultdict(Entry)
    spelling_of: dict[str, str] = {}
    keys_at = defaultdict(set)
    chain: list[str] = []
    for row in rows:
        if row["path"]:
            steps = [step.strip(" '\"") for step in re.split("[,>]", row["path"][0].strip("[]"))]
        else:
            # In an outline, blank cells on the left repeat the row above.
            steps = chain[: next((level for level, cell in enumerate(row["level"]) if cell), 0)] + row["level"]
        chain = [spelling_of.setdefault(fold(step), step) for step in steps if fold(step)]
        for level, step in enumerate(chain):
            outline[step].parents.update(chain[max(level - 1, 0) : level])
        if chain:
            key = _key(row) or chain[-1]
            keys_at[chain[-1]].add(key)
            _describe(outline[key], row["label"], row)
    # If a category has one key, that is another name for it. If it has several, each is a kind of it.
    for category, keys in keys_at.items():
        for key in keys - {category}:
            is_same = len(keys) == 1 or fold(key) == fold(category)
            (outline[key].equivalents if is_same else outline[key].parents).add(category)
    return outline


def _key(row: Row) -> str:
    return next(filter(None, row["key"]), "")


def _describe(entry: Entry, labels: list[str], row: Row) -> None:
    synonyms = [word.strip() for cell in row["synonyms"] for word in re.split("[;|,]", cell)]
    entry.labels += [(text, "", PREFERRED) for text in labels if text]
    entry.labels += [(text, "", ALTERNATIVE) for text in synonyms if text]
