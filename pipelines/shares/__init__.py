"""Measures a model's error in shares, and checks `summarize`'s intervals by simulation."""
