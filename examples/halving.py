"""A taxonomy measure of your own: --similarity wordnet:measure=examples/halving.py:halving"""


def halving(pairs):
    """The score halves with each edge between the two concepts."""
    return 0.5**pairs.length
