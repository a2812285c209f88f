"""`sim serve`: hosted games of any kind, for pages and other clients."""
