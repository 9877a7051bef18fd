"""The HTTP API. It checks form and size, and leaves every table, scheme and model to the workers."""
