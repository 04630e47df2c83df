"""The SavedModel: writing it, opening it and serving it."""
