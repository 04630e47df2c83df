"""Reads files into rows: their groups, times and texts, and whether a filter picks them."""
