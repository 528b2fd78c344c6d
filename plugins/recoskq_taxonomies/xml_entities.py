"""XML made safe for the ontology parsers. Protégé abbreviates IRIs with entities, so they cannot be refused."""

import io
import math
import re
from contextlib import suppress
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

# Entities may make a document this many times longer.
_GROWTH = 20


class _FoundError(Exception):
    """Stops the parser at the root element."""


def root_element(content: bytes) -> str | None:
    """The IRI of the root element, `?` if the content only begins like XML, or None if it is something else."""

    def stop(name: str, attributes: object) -> None:
        raise _FoundError(name)

    parser = expat.ParserCreate(namespace_separator="")
    parser.StartElementHandler = stop
    with suppress(expat.ExpatError):
        try:
            parser.Parse(content, True)
        except _FoundError as found:
            # Turtle may begin with `<name>`, which has no namespace.
            if ":" in str(found):
                return str(found)
    return "?" if re.match(rb"\W*<(\?xml|!|rdf:)", content) and not content.lstrip().startswith(b"#") else None


def expand_entities(content: bytes, nesting: float = math.inf) -> str:
    """The document with no DTD. Raises `ValueError` or `ExpatError` as soon as it grows or nests too much."""
    output, depth = io.StringIO(), 0

    def write(text: str) -> None:
        output.write(text)
        if output.tell() > _GROWTH * len(content):
            raise ValueError(f"its entities make it over {_GROWTH} times longer")

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > nesting:
            raise ValueError(f"its elements are nested over {nesting} deep")
        write(f"<{name}{''.join(f' {key}={quoteattr(value)}' for key, value in attributes.items())}>")

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        write(f"</{name}>")

    # With no handler for them, external entities are never opened.
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: write(escape(text))
    parser.Parse(content, True)
    return output.getvalue()
