"""Wug tests: scores for novel forms, and the stimuli to ask people about."""
