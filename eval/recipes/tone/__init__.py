"""Rebuilding the shipped tone model."""
