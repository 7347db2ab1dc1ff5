"""Checking a set-up. Only what is configured is contacted, and no forge is written to."""
