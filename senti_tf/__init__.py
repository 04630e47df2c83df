"""Sentiment for tweets and other short texts."""
