"""What a grammar does to the user's words, as tables: the engine's analyses, made ready to read."""
