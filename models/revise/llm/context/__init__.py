"""What a model is shown of the code, within a budget."""
