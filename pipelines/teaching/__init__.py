"""The transformer teacher, and the texts that it labels."""
