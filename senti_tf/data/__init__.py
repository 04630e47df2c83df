"""The SemEval releases: their files, and their TFDS builders."""
