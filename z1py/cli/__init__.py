"""The `z1` command: a file per subcommand, each imported only when it runs."""
