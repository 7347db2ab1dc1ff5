"""How a request is put to a model, and how the answer comes back."""
