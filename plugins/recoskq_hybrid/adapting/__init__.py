"""Adapts the matching to a team's ontology and example phrases.

`team_texts` reads those, `held_out` divides them, and `learning` fits and measures. The result is an `adaptation`,
which is saved as one file. `hybrid:adapted=FILE` then asks it about each phrase.
"""
