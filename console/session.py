"""What the options select for a command (campaign, fight, viewer, format), and how it prints."""

import copy
import os
import sys
import time
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

import click
import msgspec

from ..api.campaign import Campaign
from ..api.fight import Fight
from ..common.errors import CombatlogError, Forbidden, Refused
from ..common.viewers import GAME_MASTER, SHARING_GAME_MASTER, Viewer, to_viewer
from ..projections.fight_view import FightView
from ..projections.text.lines import (
    StyledLine,
    Tone,
    escape_control_characters,
    escape_json_controls,
)

type ReportableError = CombatlogError | UnicodeEncodeError | click.UsageError

DEFAULT_CAMPAIGN = Path("campaign.combatlog")

_PROGRESS_DELAY_SECONDS = 0.5
_STYLES: dict[Tone, dict[str, Any]] = {
    "heading": {"bold": True},
    "action": {"fg": "cyan"},
    "detail": {"dim": True},
    "harm": {"fg": "red"},
    "help": {"fg": "green"},
    "grave": {"fg": "red", "bold": True},
    "note": {"fg": "magenta"},
    "prompt": {"fg": "yellow"},
    "plain": {},
}


class Session:
    """One run of the command line. Each line of `play` runs in a copy, so its options expire."""

    def __init__(self) -> None:
        self.path = Path(os.path.expanduser(os.getenv("COMBATLOG_CAMPAIGN") or DEFAULT_CAMPAIGN))  # noqa: PTH111
        self.fight_name: str | None = None
        self.viewer = GAME_MASTER
        self.as_json = False
        self.is_json_lines = False
        """Whether each JSON document is printed on one line."""
        self.is_restricted = False
        """Whether a player types the commands, and so may not name a file."""
        self.has_switched_fight = False
        self._has_printed_json = False
        self._campaigns: dict[Path, Campaign] = {}
        self._fight: Fight | None = None

    def copy_session(self) -> Self:
        """The copy shares the open campaigns and the loaded fight."""
        return copy.copy(self)

    def close(self) -> None:
        for campaign in self._campaigns.values():
            campaign.close()

    # Selection

    def apply_option(self, name: str | None, value: Any) -> None:
        if name == "campaign" and value != self.path:
            self.path, self._fight = value, None
        elif name == "fight" and value != self.fight_name:
            self.fight_name, self._fight = value, None
        elif name == "player":
            self.select_viewer(SHARING_GAME_MASTER)
        elif name == "viewer":
            for player in value:
                self.select_viewer(to_viewer(player))

    def select_viewer(self, viewer: Viewer) -> None:
        """Refuse a second viewer, so that words after `--viewer NAME` cannot replace it."""
        if self.viewer not in (GAME_MASTER, viewer):
            raise Forbidden("the viewer is already set, and cannot be changed")
        self.viewer = viewer

    def detect_json_flag(self, words: Sequence[str]) -> None:
        """Look for `--json` before click parses `words`, so that it covers usage errors too."""
        self.as_json |= "--json" in takewhile(lambda word: word != "--", words)

    def switch_fight(self, fight: Fight | None) -> None:
        """Make `fight`, or with None the one last started, the fight of later `play` lines."""
        self.fight_name, self._fight, self.has_switched_fight = None, fight, True

    def adopt_fight(self, line_session: Self) -> None:
        """Follow the fight to which a line has switched, unless it is of another campaign."""
        can_convert = line_session.viewer.is_game_master or line_session.viewer == self.viewer
        if line_session.has_switched_fight and line_session.path == self.path and can_convert:
            self.fight_name, self._fight = None, line_session._fight

    def reload_fight(self) -> None:
        """Read the loaded fight again, since an interrupted read may have left it incomplete."""
        if fight := self._fight:
            named = fight.for_viewer(GAME_MASTER) if fight.viewer.is_game_master else fight
            self._fight = self.get_campaign().fight(named.name)

    # Access

    def get_campaign(self) -> Campaign:
        if self.path not in self._campaigns:
            self._campaigns[self.path] = Campaign(self.path)
        return self._campaigns[self.path].for_viewer(self.viewer)

    def get_fight(self) -> Fight:
        if self._fight is None:
            self._fight = self.get_campaign().fight(self.fight_name)
        elif self._fight.viewer != self.viewer:
            self._fight = self._fight.for_viewer(self.viewer)
        return self._fight

    def get_cached_view(self) -> FightView:
        """Return the fight as it was last read. A refresh could change the open question."""
        return self.get_fight().view(refresh=False)

    # Output

    def print_lines(self, lines: Iterable[StyledLine]) -> None:
        text = "\n".join(click.style(str(line), **_STYLES[line.tone]) for line in lines)
        click.echo(text, color=False if os.getenv("NO_COLOR") else None)

    def format_json(self, value: object) -> str:
        indent = None if self.is_json_lines else 2
        try:
            text = msgspec.json.format(
                msgspec.json.encode(value, enc_hook=str), indent=indent or 0
            ).decode()
        except UnicodeEncodeError:
            import json

            # Only an escape can represent the lone surrogates of a path that is not UTF-8.
            text = json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=indent)
        return escape_json_controls(text)

    def print_json(self, value: object) -> None:
        self.print_json_text(self.format_json(value))

    def print_json_text(self, text: str) -> None:
        click.echo(text.replace("\n", "") if self.is_json_lines else text)
        self._has_printed_json = True

    def print_result(self, data: object, lines: Iterable[StyledLine]) -> None:
        if self.as_json:
            self.print_json(data)
        else:
            self.print_lines(lines)

    def write_page(self, path: Path, html: str) -> None:
        from ..engine.transfer.atomic_write import open_atomically

        with open_atomically(path, self.path) as file:
            file.write(html.encode())
        summary = f"Wrote {path}. It opens in any browser, with no network."
        self.print_result({"file": path}, [StyledLine(summary)])

    def print_error(self, cause: ReportableError, prefix: str = "", **parameters: Any) -> None:
        """Standard output gets one JSON document at most, so an error after a report is text."""
        from .hints import format_error

        error = _convert_error(cause)
        # Only `--player` needs this: a player's errors are computed from the player's view.
        if self.viewer == SHARING_GAME_MASTER and self._fight:
            error = self.get_cached_view().redact_error(error)
        message = prefix + format_error(error, self.viewer)
        if self.as_json and not self._has_printed_json:
            parameters = error.parameters | parameters
            self.print_json(
                {"error": {"code": error.code, "message": message, "parameters": parameters}}
            )
        else:
            print_diagnostic(f"Error: {message}")


class ProgressLine:
    """Writes to standard error: one line that updates in a terminal, or else a line a second."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._next_update_time = time.monotonic() + _PROGRESS_DELAY_SECONDS
        self._has_printed = False

    def __call__(self, completed: int, total: int) -> None:
        is_finished, is_terminal = completed == total, sys.stderr.isatty()
        if not (self._has_printed if is_finished else time.monotonic() >= self._next_update_time):
            return
        self._has_printed = True
        self._next_update_time = time.monotonic() + (0.1 if is_terminal else 1)
        text = f"{self._label}: {completed:,} of {total:,} fights"
        click.echo("\r" * is_terminal + text, err=True, nl=is_finished or not is_terminal)


def print_diagnostic(text: str) -> None:
    click.echo(escape_control_characters(text), err=True)


def _convert_error(error: ReportableError) -> CombatlogError:
    match error:
        case CombatlogError():
            return error
        case UnicodeEncodeError():
            # Python decodes the invalid bytes of an argument or a path as lone surrogates.
            text = escape_control_characters(error.object)
            return Refused(f"'{text}' is not valid UTF-8", "invalid_encoding")
        case click.UsageError():
            command = error.ctx.info_name if error.ctx and error.ctx.parent else None
            return Refused(error.format_message(), "usage_error", command=command)
