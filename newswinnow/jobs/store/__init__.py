"""The SQL of jobs and workers."""
