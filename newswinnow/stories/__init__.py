"""Stories, each an article with its reprints: finding them, and summing them up."""
