"""What `check --order` reports: the rules that feed, bleed and pre-empt each other."""
