"""Fights on a ruleset's starter roster, for tests that run in every ruleset."""

from support.fights import play_automatic_step
from support.random_play import list_rosters


def create_starter_fight(campaign, rules, seed):
    """Return a fight named `test` that has no open question."""
    return answer_questions(campaign.new_fight("test", rules, list_rosters(rules)[0], seed=seed))


def answer_questions(fight):
    """Answer with the ruleset's tactic until no question is open, and return `fight`."""
    while fight.status().waiting:
        play_automatic_step(fight)
    return fight
