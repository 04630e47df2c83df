"""The training pipeline: one file per stage, the runner and the wiring."""
