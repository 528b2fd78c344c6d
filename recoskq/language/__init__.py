"""From what the user typed to the terms that it means."""
