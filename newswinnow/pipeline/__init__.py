"""The jobs that move an article forward, and the processes that run them."""
