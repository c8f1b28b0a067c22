"""A grammar held to its `test` lines and its golden file."""
