"""Edits that do what a comment spells out."""
