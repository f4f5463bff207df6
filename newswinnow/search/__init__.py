"""One query language over an index that can be rebuilt from SQL."""
