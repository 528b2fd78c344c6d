"""Positions and distances: where the user is, and how far places are from there and from each other."""
