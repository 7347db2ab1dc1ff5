"""Asking a language model for an edit: prompts, examples, reading answers, fine-tuning."""
