"""Matching articles with fact-checks and with each other. SQL holds the vectors, and workers index them."""
