"""Classifiers built on a Hugging Face encoder. They need the `local` extra."""
