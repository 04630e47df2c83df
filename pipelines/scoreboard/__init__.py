"""Accuracy on many kinds of text, for models, their peers and their teacher, side by side."""
