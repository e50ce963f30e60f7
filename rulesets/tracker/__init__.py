"""The tracker: turns, hit points and free-form intentions, for any game."""

from .ruleset import Tracker

RULESET = Tracker()
