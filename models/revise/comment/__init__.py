"""The only place that reads English: a comment becomes typed intents."""
