"""The loop that every worker runs around its own steps."""
