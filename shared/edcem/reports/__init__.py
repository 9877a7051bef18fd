"""Results as Excel, Word, HTML and drawings."""
