"""Sentiment summed up by group and by period."""
