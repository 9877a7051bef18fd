"""Why each item has its rank, and how firm the ranking is."""
