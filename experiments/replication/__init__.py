"""The experiments behind the published tables."""
