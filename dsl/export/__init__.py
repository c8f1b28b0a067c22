"""Rules and tables as a textbook prints them, in HTML and in LaTeX."""
