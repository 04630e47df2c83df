"""From raw strings to word ids, in core TensorFlow ops."""
