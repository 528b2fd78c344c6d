"""Finds twins: records of one place in different sources."""
