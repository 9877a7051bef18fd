"""One blueprint for each kind of thing that the API holds."""
