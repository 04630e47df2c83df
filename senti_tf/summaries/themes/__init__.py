"""Finds what people complain about and praise, as topics such as `bag|luggage|bags`."""
