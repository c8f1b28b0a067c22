"""Underlying forms and ordered rules, from surface forms alone."""
