"""Programs that compose the stages of senti-tf. Run them with `python -m pipelines.<name>`."""

from senti_tf.environment import configure_tensorflow

configure_tensorflow()
