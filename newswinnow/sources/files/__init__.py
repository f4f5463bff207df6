"""Lists of sources as files, read and written."""
