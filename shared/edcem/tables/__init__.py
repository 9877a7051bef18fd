"""Files to tables; cells to numbers."""
