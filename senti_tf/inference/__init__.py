"""Opening a SavedModel and calling it."""
