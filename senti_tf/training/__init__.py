"""Fitting, vote search, calibration and TensorBoard."""
