"""Holds the import path that the manual gives for the TFDS builders."""
