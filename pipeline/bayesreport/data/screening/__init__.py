"""Tells the records of a table from its further headers, notes and summaries."""
