"""Speed and load measurements. `python -m benchmarks --help` lists them."""

from senti_tf.environment import configure_tensorflow

configure_tensorflow()
