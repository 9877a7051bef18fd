"""One writer for each format. Each takes an Outline and knows nothing of what it is about."""
