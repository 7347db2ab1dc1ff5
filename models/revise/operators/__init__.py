"""A file for each kind of edit. An intent and the code give whole edits."""
