"""Places: how they are read, held, searched by name and saved."""
