"""The edcem command, and the launcher behind `edcem serve`."""
