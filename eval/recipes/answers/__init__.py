"""The scorers of a language model's answers."""
