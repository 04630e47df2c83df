"""A model-written behaviour suite (after Ribeiro et al. 2020), apart from any training text."""

from pipelines.behaviour.suite import pass_rates

__all__ = ["pass_rates"]
