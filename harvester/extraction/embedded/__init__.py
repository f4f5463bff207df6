"""The body where a page carries it as data and not as markup.
JSON-LD, a live blog's updates, and the hydration data from which scripts build the page."""
