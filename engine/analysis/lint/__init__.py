"""What `check` reports: the rules, marks and classes that do no work."""
