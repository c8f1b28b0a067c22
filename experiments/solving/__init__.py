"""From a table of surface forms to the solver, and from its solutions to the user."""
