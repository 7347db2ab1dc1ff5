"""Rebuilding the shipped editor, and its confidence."""
