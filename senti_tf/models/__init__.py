"""One builder per member, and the ensemble that votes."""
