"""Fine-tuning a language model on review history."""
