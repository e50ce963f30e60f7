"""The public names. The classes here join the engine's commands to the projections' output."""

from ..common.errors import (
    CombatlogError,
    CorruptFightError,
    FightMovedOn,
    Forbidden,
    Refused,
    StorageError,
)
from ..common.viewers import GAME_MASTER, SHARING_GAME_MASTER, SPECTATOR, Viewer
from ..engine.amendment.input_provider import NeedsAnswer
from ..engine.amendment.rewriter import StepNowIllegal
from ..engine.inputs.question import Question
from ..events.commands import Do
from ..events.steps import Step
from ..projections.status import CombatantStatus, Status
from .campaign import Campaign
from .dice import roll
from .fight import Fight

__all__ = [
    "GAME_MASTER",
    "SHARING_GAME_MASTER",
    "SPECTATOR",
    "Campaign",
    "CombatantStatus",
    "CombatlogError",
    "CorruptFightError",
    "Do",
    "Fight",
    "FightMovedOn",
    "Forbidden",
    "NeedsAnswer",
    "Question",
    "Refused",
    "Status",
    "Step",
    "StepNowIllegal",
    "StorageError",
    "Viewer",
    "roll",
]
