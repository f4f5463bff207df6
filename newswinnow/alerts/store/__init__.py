"""The SQL of saved searches, destinations, and what is due to them."""
