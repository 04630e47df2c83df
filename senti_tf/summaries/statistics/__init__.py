"""Functions from arrays to arrays, which know nothing of files or texts."""
