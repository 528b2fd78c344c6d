"""A plugin of each kind and its tests. In a new package, its own name takes the place of "starter"."""
