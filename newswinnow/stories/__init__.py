"""An article with its reprints: how they find each other, how far they have spread, and which came first."""
