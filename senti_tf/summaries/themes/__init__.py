"""Finds what people talk about, as topics such as `bag|bags|luggage`."""
