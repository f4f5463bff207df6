"""What a page says about its article.
Its meta tags and JSON-LD, and from them and the text the address, title, authors and language."""
