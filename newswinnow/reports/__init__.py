"""Figures on the news, the desk and the installation. Apart from its own counts, this only reads."""
