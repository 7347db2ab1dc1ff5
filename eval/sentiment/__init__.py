"""What the two sentiment papers' experiments compute."""
