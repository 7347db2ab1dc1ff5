"""Replaying a review history, to see what the bot would have said."""
