"""What `diff` reports: the lines of two grammars that differ, and the words that change."""
