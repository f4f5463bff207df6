"""Each feature timed through each of its interfaces. `__main__` says how to run it."""
