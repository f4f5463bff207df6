"""The article's text, and nothing else of the page.
Which box holds it, and what is left out: consent notices, teasers and insets."""
