"""The steps of a search, from its options to its answer. `recoskq.engine` runs them in order."""
