"""What `parse` reports: the entries and the possible stems behind a form."""
