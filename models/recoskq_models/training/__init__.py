"""Trains the bundled model. It needs PyTorch, and models/README.md tells how to run it."""
