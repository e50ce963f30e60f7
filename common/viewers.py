"""Who submits a command or reads an output."""

import unicodedata
from typing import Literal

from msgspec import Struct

from .errors import Forbidden, Refused
from .limits import validate_name


class Viewer(Struct, frozen=True):
    """`name` is a player's. `is_redacted` is false only for the game master's own output."""

    role: Literal["game master", "player", "spectator"]
    name: str | None = None
    is_redacted: bool = True

    @property
    def is_game_master(self) -> bool:
        return self.role == "game master"

    def matches_player(self, player: str | None) -> bool:
        """Return whether this viewer is `player`. Case is ignored, and a prefix never matches."""
        if self.name is None or player is None:
            return False
        return normalize_player_name(self.name) == normalize_player_name(player)

    def require_game_master(self, operation: str) -> None:
        if not self.is_game_master:
            raise Forbidden(f"only the game master can {operation}")

    def select_audience(self, player: bool) -> "Viewer":
        """Apply the `player` flag of a reading method, which limits output to what is public."""
        if not player:
            return self
        return SHARING_GAME_MASTER if self.is_game_master else SPECTATOR


GAME_MASTER = Viewer("game master", is_redacted=False)
SHARING_GAME_MASTER = Viewer("game master")
"""May do everything, and sees what a spectator sees."""
SPECTATOR = Viewer("spectator")


def to_viewer(viewer: Viewer | str | int) -> Viewer:
    """A string is always a player's name, so that no chat user name can grant another role."""
    if isinstance(viewer, Viewer):
        return viewer
    if type(viewer) not in (str, int):
        raise Refused(f"a viewer must be a name or a Viewer, got {viewer!r}", "invalid_value")
    return Viewer("player", validate_name(str(viewer), "the viewer's name"))


def normalize_player_name(name: str) -> str:
    # Separators count: `ann_b` and `ann-b` can be different users of a chat service.
    # A spreadsheet replaces a typed apostrophe with U+2019.
    return unicodedata.normalize("NFC", name).casefold().replace("\u2019", "'")
