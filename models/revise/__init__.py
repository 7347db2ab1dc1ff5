"""Revised code for a reviewer's comment."""
