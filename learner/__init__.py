"""The learners: from word pairs, or a problem's paradigms, to a grammar model. They import only the engine."""
