"""Seeded synthetic places, users and queries with their ground truth, in the manner of DataGenCARS."""
