"""Users' files: readers, writers, and the roles of their columns."""
