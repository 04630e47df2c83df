"""Scoring on Apache Beam: whole files with `pipeline.run`, or rows with `transform.ScoreRows`."""
