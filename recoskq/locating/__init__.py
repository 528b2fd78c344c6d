"""Where someone is, from what they write: coordinates, or the name of a town, a street, an address or a place."""
