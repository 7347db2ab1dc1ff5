"""Mining merged pull requests into review history."""
