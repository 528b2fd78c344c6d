"""Filters: which places a search may take. They hide places before solving, so the answer is still optimal."""
