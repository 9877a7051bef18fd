"""The preprocessing worker."""
