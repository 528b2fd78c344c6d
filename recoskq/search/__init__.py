"""The steps from matched wishes to groups: `filter`, `bound`, `collect` and `solve`. `recoskq.engine` runs them."""
