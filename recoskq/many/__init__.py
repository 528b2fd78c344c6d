"""Many queries at once: columns in, one compiled loop over them, and columns out."""
