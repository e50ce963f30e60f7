"""The actor and the question that a line means when it names neither."""

from ..engine.authorization import Authorizer
from ..engine.inputs.question import Question
from ..projections.fight_view import FightView, get_rule_state


def find_default_actor(view: FightView) -> str | None:
    """Prefer the turn's owner, then the only one awaited, then a player's only combatant."""
    status = view.get_status()
    awaited, fallbacks = list(status.awaited), list[str]()
    if not view.viewer.is_game_master:
        fallbacks = Authorizer(view.ruleset, get_rule_state(view), view.viewer).controlled_names
        awaited = [name for name in awaited if name in fallbacks]
    if status.turn in awaited:
        return status.turn
    candidates = awaited or fallbacks
    return candidates[0] if len(candidates) == 1 else None


def find_own_question(view: FightView) -> Question | None:
    """Return the first open question that the viewer may answer."""
    if view.viewer.is_game_master:
        return next(iter(view.questions), None)
    authorizer = Authorizer(view.ruleset, get_rule_state(view), view.viewer)
    return next((q for q in view.questions if q.id and authorizer.can_answer(q.who)), None)
