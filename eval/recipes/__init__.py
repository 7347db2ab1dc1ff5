"""The commands that rebuild the shipped models from the public data."""
