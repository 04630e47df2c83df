"""Writing the SavedModel, and checking that it can be served."""
