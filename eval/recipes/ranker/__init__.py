"""Rebuilding the shipped ranker."""
