"""Rewrites that reviewers ask for by name: an f-string, `errors.Is`, a log level."""
