"""Results in the one form that the command line, the workers and the gateway all hand out."""
