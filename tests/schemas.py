"""Reads JSON schemas, for the tests of the API and of the assistant's tools."""


def fields_in(schema, document=None, owner="", seen=None):
    """The name and the schema of each field at any depth. References are followed within the document."""
    seen = set() if seen is None else seen
    if isinstance(schema, dict):
        if (reference := schema.get("$ref")) and reference not in seen:
            seen.add(reference)
            target = document
            for step in reference.split("/")[1:]:
                target = target[step]
            yield from fields_in(target, document, step, seen)
        for name, field in schema.get("properties", {}).items():
            yield f"{owner}.{name}", field
            yield from fields_in(field, document, f"{owner}.{name}", seen)
        schema = [value for key, value in schema.items() if key != "properties"]
    for each in schema if isinstance(schema, list) else ():
        yield from fields_in(each, document, owner, seen)
