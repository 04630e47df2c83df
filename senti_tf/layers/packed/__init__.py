"""Fast forms of the layers, for batches that hold every text's tokens end to end."""
