"""`bot-eval`: a module per command."""
