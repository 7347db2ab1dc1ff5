"""Language-model back ends, shared by tone and revision."""
