"""A designer's tools: reading their files, and calibrating, validating, exporting and reporting levels."""
