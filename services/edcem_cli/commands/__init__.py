"""One module for each command. Each loads its heavy parts only when it runs."""
