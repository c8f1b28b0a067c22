"""From a solution to the file that explains it: an answer key."""
