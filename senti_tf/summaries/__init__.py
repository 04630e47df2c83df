"""Sentiment summed up by group, period and theme.

    files -> rows -> one table of answers -> shares, comparisons, themes, changes -> findings

`summarize.py` takes these steps in order, and nothing goes back.
"""
