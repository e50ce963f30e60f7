"""`Campaign`: a campaign file, and the operations that concern it as a whole."""

import copy
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self, Unpack

from ..common.clock import Clock, read_system_clock
from ..common.errors import Forbidden, Refused, StorageError
from ..common.viewers import GAME_MASTER, Viewer, to_viewer
from ..engine.aggregate import FightAggregate
from ..engine.fight_factory import build_start_command, start_fight
from ..engine.parsing.roster import RosterSources
from ..events.store.event_store import EventStore
from ..events.vocabulary import DiceMode
from ..projections.campaign_view import iterate_fights, load_fight
from ..rulesets.registry import load_ruleset, match_ruleset
from .analysis import Analysis
from .fight import Fight
from .options import Progress, SimulationOptions

if TYPE_CHECKING:
    from ..engine.simulation.monte_carlo import Simulation
    from ..engine.transfer.exporter import ExportResult
    from ..engine.transfer.importer import ImportResult
    from ..projections.audit_report import Audit
    from ..projections.fight_summaries import FightSummary

type FileOrPath = str | PathLike[str] | BinaryIO


class Campaign(Analysis):
    """The first `new_fight` creates the file. With no path, the campaign is kept in memory."""

    def __init__(
        self, path: str | PathLike[str] | None = None, *, clock: Clock = read_system_clock
    ) -> None:
        self.path = None if path is None else Path(path)
        self.viewer = GAME_MASTER
        self._store = EventStore(self.path, clock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def for_viewer(self, viewer: Viewer | str | int) -> Self:
        """Return this campaign as a player, given by name, or another `Viewer` has it."""
        self.viewer.require_game_master("change the viewer")
        campaign = copy.copy(self)
        campaign.viewer = to_viewer(viewer)
        return campaign

    def new_fight(
        self,
        name: str,
        rules: str,
        roster: RosterSources = (),
        *,
        dice: DiceMode = "engine",
        seed: str | None = None,
        carry: str | Sequence[str] = (),
    ) -> Fight:
        """Start a fight: at once with a roster, otherwise at the first `next`.

        `carry` brings in the survivors of `FIGHT` or `FIGHT:SIDE` in their current state.
        """
        self.viewer.require_game_master("start a fight")
        store, ruleset = self._store, load_ruleset(match_ruleset(rules))
        try:
            start = build_start_command(
                store, name, ruleset, roster, dice=dice, seed=seed, carry=carry
            )
            stored = start_fight(store, ruleset, start)
        except (Refused, StorageError) as error:
            is_refusal = isinstance(error, Refused)
            if not (self.viewer.is_redacted and (is_refusal or "fight" in error.parameters)):
                raise
            # No fight exists yet to say which parts of the message are secret.
            message = "the fight cannot start, for a reason that may be secret"
            raise (Refused if is_refusal else StorageError)(message, error.code) from None
        return Fight(FightAggregate(store, stored), self.viewer)

    def fight(self, name: str | None = None) -> Fight:
        """Return the fight of this name or unique prefix or, with None, the one last started."""
        return Fight(load_fight(self._store, self.viewer, name), self.viewer)

    def fights(self, *, player: bool = False) -> "list[FightSummary]":
        """Return a summary of each fight, oldest first."""
        from ..projections.fight_summaries import summarize_fight

        fights = iterate_fights(self._store, self.viewer.select_audience(player))
        return list(map(summarize_fight, fights))

    def list_fight_names(self) -> list[str]:
        """Return the names, oldest first. It is empty if the file does not exist yet."""
        if not self._store.has_campaign():
            return []
        if self.viewer.is_redacted:
            return [fight.name for fight in iterate_fights(self._store, self.viewer)]
        return [fight.name for fight in self._store.list_fights()]

    def audit(
        self,
        fight: str | None = None,
        *,
        receipt: str | None = None,
        player: bool = False,
        progress: Progress | None = None,
    ) -> "Audit":
        """Verify the hashes, dice and outcomes of one fight, or of them all."""
        from ..projections.audit_report import run_audit

        viewer = self.viewer.select_audience(player)
        name = self._resolve_fight_name(fight, viewer)
        return run_audit(self._store, name, receipt=receipt, viewer=viewer, progress=progress)

    def export(
        self,
        file: FileOrPath,
        fight: str | None = None,
        *,
        salvage: bool = False,
        player: bool = False,
    ) -> "ExportResult":
        """Write one fight, or them all, as JSON Lines. A redacted copy is not a full record."""
        from ..engine.transfer.exporter import export_fights
        from ..projections.redaction.player_export import export_for_players

        viewer, destination = self.viewer.select_audience(player), _to_path_or_file(file)
        if not viewer.is_redacted:
            return export_fights(self._store, destination, fight, salvage=salvage)
        if salvage:
            raise Forbidden("salvage is for the full record, so it cannot be redacted")
        name = self._resolve_fight_name(fight, viewer)
        return export_for_players(self._store, destination, name, viewer)

    def import_fights(
        self,
        file: FileOrPath,
        fight: str | None = None,
        *,
        name: str | None = None,
        keep_both: bool = False,
        allow_incomplete: bool = False,
    ) -> "list[ImportResult]":
        """Import an export, all or nothing. `keep_both` stores a diverged fight beside ours.

        A truncated export is refused unless `allow_incomplete` is set.
        """
        from ..engine.transfer.importer import import_fights

        self.viewer.require_game_master("import fights")
        return import_fights(
            self._store,
            _to_path_or_file(file),
            fight,
            name=name,
            keep_both=keep_both,
            allow_incomplete=allow_incomplete,
        )

    def simulate(
        self,
        rules: str,
        roster: RosterSources,
        runs: int = 1000,
        **options: Unpack[SimulationOptions],
    ) -> "Simulation":
        """Play a roster's fight out many times. The campaign is not touched, and need not exist."""
        from ..engine.simulation.monte_carlo import Scenario, run_simulation

        if self.viewer.is_redacted:
            raise Forbidden("a roster may hold secrets, so its simulation cannot be shared")
        with Campaign() as scratch:
            scratch.new_fight(rules, rules, roster, dice="table", seed="")
            history = load_fight(scratch._store, GAME_MASTER, None).history
        name, time = history.ruleset.name, self._store.clock()
        scenario = Scenario(
            self.path, name, name, history.current, history.steps, time, rerun_start=True
        )
        return run_simulation(scenario, runs, **options)

    def _resolve_fight_name(self, name: str | None, viewer: Viewer) -> str | None:
        """Translate a redacted viewer's name for a fight to the stored one."""
        if name is None or not viewer.is_redacted:
            return name
        return load_fight(self._store, viewer, name).name


def _to_path_or_file(file: FileOrPath) -> Path | BinaryIO:
    return Path(file) if isinstance(file, str | PathLike) else file
