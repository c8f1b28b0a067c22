"""The notation: text to grammar model and back, the tests in a grammar file, and exports to other formats."""
