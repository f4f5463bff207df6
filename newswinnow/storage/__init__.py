"""SQL, the record of everything. Functions take a connection, so callers choose the transaction."""
