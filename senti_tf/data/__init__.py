"""Users' files, TFDS data sets, TFRecords and word vectors."""
