"""The match step: from each wish to the places that may serve it, and their gaps."""
