"""What happens on a pull request."""
