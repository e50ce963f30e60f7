"""The ruleset contract, the pure action runner, shared parts and one package per game."""
