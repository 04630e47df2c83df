"""Labelled examples, TFRecords, TFDS, SemEval's protocols and word vectors."""
