"""A grammar as a foma script. `script.py` puts it together, and `machinery.py` explains the construction."""
