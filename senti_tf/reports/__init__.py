"""The plots, tables and templates that reports are made of."""
