"""Schemes as people write them: sheets, drafts, templates and checks."""
