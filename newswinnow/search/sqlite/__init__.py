"""The index for one machine: an FTS5 table of words beside a narrow table of attributes."""
