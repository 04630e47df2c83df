"""The page that `summarize --report` writes."""
