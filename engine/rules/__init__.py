"""One rule over a batch: where it matches, what it writes, and what that does to syllables."""
