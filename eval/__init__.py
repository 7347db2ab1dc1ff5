"""Measuring, offline."""
