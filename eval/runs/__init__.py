"""Running an experiment, and keeping what it found."""
