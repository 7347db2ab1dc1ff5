"""Rebuilding the shipped adapter."""
