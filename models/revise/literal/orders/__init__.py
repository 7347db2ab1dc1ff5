"""Carrying out directives. An edit is `sure` when the words leave no other reading."""
