"""Filters: which places a search may take, by their attributes, names, terms, position and opening hours."""
