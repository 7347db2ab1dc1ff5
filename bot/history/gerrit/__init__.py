"""Reading reviews from a Gerrit mirror, which keeps every comment and patch set in git."""
