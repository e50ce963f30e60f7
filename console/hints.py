"""Hints that name a command or an option, by error code. No lower layer knows those names."""

from ..common.errors import CombatlogError
from ..common.viewers import Viewer

_AUDIT_HINT = "`audit` shows which fights are intact, and `export` saves them"
_NEW_HINT = "`new` starts one"
_NEXT_SEGMENT_HINT = "`next` opens another"

_GAME_MASTER_HINTS = {
    "already_charged": _NEXT_SEGMENT_HINT,
    "already_moved": _NEXT_SEGMENT_HINT,
    "charge_in_progress": "`next` carries it on",
    "corrupt_file": _AUDIT_HINT,
    "fight_diverged": "--keep-both imports it under another name",
    "fight_in_progress": "`end` ends it",
    "fight_not_started": "`next` begins it",
    "fight_over": "`undo` reopens it, and `new` starts another",
    "incomplete_export": "--allow-incomplete imports what it still has",
    "invalid_receipt": "`audit` prints it",
    "invalid_start": "correct it with `amend 1 set` or `amend 1 new`",
    "missing_action": "the form is `do WHO attack TARGET`",
    "needs_answer": "give it with --answer VALUE. Nothing was written",
    "negative_amount": "`damage` takes away and `heal` gives back",
    "no_campaign": _NEW_HINT,
    "no_combatants": "`add` brings in combatants",
    "no_fights": _NEW_HINT,
    "no_position": "`set WHO at=X,Y` places them",
    "not_your_turn": "`next` ends it",
    "question_open": "`answer` it, or `undo`",
    "reason_withheld": "try it without --player",
    "redacted_export": "export again without --player",
    "rules_changed": "`undo` back to before it, and declare it again",
    "segment_used": _NEXT_SEGMENT_HINT,
    "several_fights": "-f selects it",
    "step_not_live": "`log` shows the steps",
    "step_now_illegal": "--drop-illegal drops it. Nothing was written",
    "too_many_outcomes": "`simulate` estimates",
    "unreadable_fight": "`audit` says what is wrong",
}

_HINTS_BY_FIXED_KEY = {
    "conditions": "use `effect`",
    "hidden": "use `hide` or `reveal`",
    "vague": "use `reveal --vague`",
}


def format_error(error: CombatlogError, viewer: Viewer) -> str:
    """Return the message with its hint. A player gets none that needs the game master's rights."""
    if error.code == "usage_error" and (command := error.parameters.get("command")):
        return f"{error} Try `{command} --help`."
    hint = _find_hint(error) if viewer.is_game_master else None
    return f"{error}; {hint}" if hint else str(error)


def _find_hint(error: CombatlogError) -> str | None:
    match error.code, error.parameters:
        case "key_not_settable", {"key": key}:
            return _HINTS_BY_FIXED_KEY.get(key, "`remove` and `add` them, or amend the roster")
        case "invalid_operator", {"operator": "+=" | "-="}:
            return "only `set WHO KEY+=N` and `set WHO KEY-=N` are relative"
        case "no_attack_left", {"scope": "round"}:
            return "`next round` opens another"
        case "no_attack_left", {"scope": "segment"}:
            return _NEXT_SEGMENT_HINT
        case "nothing_to_export", {"can_salvage": True}:
            return "--salvage keeps the steps before the corruption"
        case _:
            return _GAME_MASTER_HINTS.get(error.code)
