"""A thin task for each kind of job."""
