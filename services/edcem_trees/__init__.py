"""The trees worker."""
