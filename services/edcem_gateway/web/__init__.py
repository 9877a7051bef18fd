"""The web workbench: static pages that use the /v1 API."""
