"""The forge-neutral review of one pull request."""
