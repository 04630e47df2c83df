"""Programs that compose the stages of senti-tf. Run them with `python -m pipelines.<name>`."""
