"""Rebuilds the bundled models. docs/bundled_models.md explains the recipe."""
