"""An answer as a file for other programs."""
