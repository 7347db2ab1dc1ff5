"""Text in, judgement out. Knows no forge."""
