"""One writer per output format. Each takes the scored batches and a binary file."""
