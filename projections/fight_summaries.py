"""One summary for each fight of a campaign."""

from datetime import datetime

from msgspec import Struct

from .campaign_view import ListedFight
from .fight_view import get_rule_state


class FightSummary(Struct, frozen=True):
    """A fight that cannot be read has only its name and the `problem`."""

    name: str
    rules: str = ""
    started: datetime | None = None
    steps: int = 0
    round: int = 0
    over: bool = False
    winner: str | None = None
    what_if: bool = False
    problem: str | None = None


def summarize_fight(fight: ListedFight) -> FightSummary:
    if (view := fight.view) is None:
        return FightSummary(fight.name, problem=str(fight.error))
    state = get_rule_state(view)
    return FightSummary(
        name=fight.name,
        rules=view.ruleset.name,
        started=view.started,
        steps=view.step_count,
        round=state.round,
        over=state.over,
        winner=state.winner,
        what_if=view.is_what_if,
    )
