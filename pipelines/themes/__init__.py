"""Checks the themes that `summarize` finds against gold aspects, and against planted bursts."""
