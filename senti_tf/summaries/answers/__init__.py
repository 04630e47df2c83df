"""Gives each row its answer, in the one table that all figures come from."""
