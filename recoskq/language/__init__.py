"""The little that the core knows of words. Sentences are read by a parser, which is a part."""
