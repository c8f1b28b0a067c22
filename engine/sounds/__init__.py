"""Segments and their features: the IPA, a grammar's inventory, and what a change of features gives."""
