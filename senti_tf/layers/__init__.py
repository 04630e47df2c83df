"""Keras layers. They read packed batches: every text's tokens end to end, with no padding."""
