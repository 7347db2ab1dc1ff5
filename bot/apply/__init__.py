"""Putting many suggestions into a set of files at once. Knows no forge."""
