"""A joint visit: several people's wishes are pooled, and one group of places serves them all, or some of them."""
