"""The bundled ontologies, and the scripts that make them."""

from pathlib import Path

TOURISM = Path(__file__).with_name("tourism.ttl")
WORDNET = Path(__file__).with_name("wordnet.npz")
