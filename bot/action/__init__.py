"""Running inside GitHub Actions."""
