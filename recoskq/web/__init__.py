"""The map and the JSON API. Only `standalone` and what it imports work without the `serve` extra."""
