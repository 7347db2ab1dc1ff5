"""Ways to combine the detectors: votes, stacked learners and a transformer."""
