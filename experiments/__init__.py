"""Grammars and learners put to work on data: training, wug tests, evaluation, simulation and replication."""
