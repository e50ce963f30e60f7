"""The decider and the aggregate, with parsing, amendment, audit, simulation and transfer."""
