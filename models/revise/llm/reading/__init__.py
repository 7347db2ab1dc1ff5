"""From a model's free-form answer to edits of the source."""
