"""Checks the themes and findings of `summarize` against labels, shuffles and planted bursts."""
