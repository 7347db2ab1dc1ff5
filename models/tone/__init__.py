"""The sentiment and toxicity of a comment."""
