"""The parts of `simulate`."""
