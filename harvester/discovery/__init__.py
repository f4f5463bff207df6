"""From a source to the addresses of its articles."""
