"""From a page's bytes to blocks of text.
A page's one parse, and the roles that its elements are named for."""
