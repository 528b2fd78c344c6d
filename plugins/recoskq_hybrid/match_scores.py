"""The scores that the steps of `hybrid` share."""

# The score of a match that is one step from a label: a theme's kind, a synonym, a corrected typo, part of a name.
LIKELY = 0.9

# A label of a team's ontology, or a free-form term, matches from this likeness on.
ALIKE = 0.75
