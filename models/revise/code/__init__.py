"""Lines, tokens, syntax trees, scopes and splices, for any language."""
