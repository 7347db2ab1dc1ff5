"""The editor: a small encoder that points at code to replace, and at text to copy there."""
