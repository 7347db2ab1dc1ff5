"""The `nitmend` command, a module per subcommand."""
