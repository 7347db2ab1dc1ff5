"""A sample pull request that needs no network."""
