"""From a page's bytes to blocks of text.
The limits on a page, its one parse, and the roles that its elements are named for."""
