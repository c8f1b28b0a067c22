"""Surface forms as a student would type them: a row a lemma and a column a cell, or a list of words."""
