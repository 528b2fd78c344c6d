"""The query: what the user asks for, checked and immutable. It knows nothing of the places."""
