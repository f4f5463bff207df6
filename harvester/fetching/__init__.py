"""From an address to its bytes, politely and safely."""
