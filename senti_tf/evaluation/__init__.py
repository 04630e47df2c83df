"""Metrics, and a model's scorecard on gold labels."""
