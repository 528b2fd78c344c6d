"""Places from the plain table. Columns beyond the known ones become attributes."""

import logging

from recoskq import DataError, Places, Table


def read_table(table: Table) -> Places:
    positions, terms, ids, names, attributes, unplaced = [], [], [], [], [], []
    for row in table:
        if not (row.first or row.second or row.fault):
            unplaced.append(row.line)
            continue
        positions.append(table.position(row))
        terms.append(row.keywords)
        ids.append(row.id or f"line {row.line}")
        names.append(row.name)
        attributes.append(row.others)
    if unplaced:
        lines = ", ".join(map(str, unplaced[:10])) + (", …" if len(unplaced) > 10 else "")
        logging.getLogger("recoskq").warning(
            "%s: skipped %d row(s) with no position, on line(s) %s.", table.shown, len(unplaced), lines
        )
    if listing := next((term for row in terms for term in row if "," in term), None):
        logging.getLogger("recoskq").warning(
            "%s: %r is taken as one term. If it is several, separate them with ';'.", table.shown, listing
        )
    try:
        return Places(
            positions,
            terms,
            ids=ids,
            names=names if any(names) else None,
            attributes=attributes if any(attributes) else None,
            planar=table.planar,
        )
    except DataError as error:
        raise DataError(f"{table.shown}: {error}") from None
