"""A group's stops in the shortest visiting order."""
