"""The server: the map page and the JSON API. It needs the `serve` extra."""
