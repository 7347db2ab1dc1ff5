"""The examples that a prompt shows before its question."""
