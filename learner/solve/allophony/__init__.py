"""Whether the sounds of a list of words contrast, and the phonemes and rules if they don't."""
