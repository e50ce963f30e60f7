"""The source and action of a ruling, inferred from the intentions of the current turn."""

from ..state import TrackerState


def infer_source(state: TrackerState, target: str, *, harmful: bool) -> str | None:
    """Candidates are those who targeted `target`, latest first, and then the turn's owner.

    An opponent takes precedence if `harmful` and an ally otherwise, so that a reaction that
    shields `target` is not credited with the damage.
    """
    candidates = [intention.who for intention in state.find_intentions(target)]
    candidates += [state.turn] if state.turn else []
    if harmful:
        candidates = [who for who in candidates if who != target]
    elif target in state.latest_actions:
        candidates.append(target)
    side = state[target].side
    preferred = [who for who in candidates if (state[who].side != side) == harmful]
    return next(iter(preferred or candidates), None)


def infer_action(state: TrackerState, source: str | None, target: str) -> str | None:
    """Return the latest action of `source` that targeted `target`."""
    if state.over:
        return None
    actions = (event.action for event in state.find_intentions(target) if event.who == source)
    return next(actions, None)
