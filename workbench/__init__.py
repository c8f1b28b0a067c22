"""An open grammar and its views as data; over those, the language server and the report."""
