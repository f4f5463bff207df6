"""Fact-checks: claims with a checker's rating, how they come in, and the articles that match them."""
