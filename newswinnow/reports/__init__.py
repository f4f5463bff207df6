"""Figures on the desk and the installation: the dashboard, status and metrics."""
