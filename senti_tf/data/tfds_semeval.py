"""Importing this registers the SemEval builders with TFDS."""

import senti_tf.datasets.tfds_semeval  # noqa: F401
