"""Which fights of a campaign a viewer gets, and under which names."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..common.errors import CombatlogError, Refused, StorageError
from ..common.name_matching import create_unknown_name_error, match_name
from ..common.viewers import Viewer
from ..engine.aggregate import FightAggregate
from ..engine.history import FightHistory
from ..events.store.event_store import EventStore, StoredFight
from .fight_view import FightView


class ListedFight(Struct, frozen=True):
    """`name` is the viewer's name for the fight. One that cannot be read has only an `error`."""

    stored: StoredFight
    name: str
    view: FightView | None = None
    error: CombatlogError | None = None


def create_view(aggregate: FightAggregate, viewer: Viewer) -> FightView:
    return create_history_view(aggregate.name, aggregate.history, viewer, aggregate.store)


def create_history_view(
    name: str, history: FightHistory, viewer: Viewer, store: EventStore
) -> FightView:
    if not viewer.is_redacted:
        return FightView(name, history)
    # The game master's commands start faster without these modules.
    from .redaction.secrets import load_secrets
    from .redaction.view import RedactedView

    return RedactedView(name, history, viewer, load_secrets(history, viewer, store))


def get_anonymous_name(stored: StoredFight) -> str:
    """Return the redacted name of an unreadable fight, whose real name may hold a secret."""
    return f"fight number {stored.id}"


def load_listed_fight(store: EventStore, stored: StoredFight, viewer: Viewer) -> ListedFight:
    try:
        view = create_view(_load_aggregate(store, stored, viewer), viewer)
    except CombatlogError as error:
        name = get_anonymous_name(stored) if viewer.is_redacted else stored.name
        return ListedFight(stored, name, error=error)
    return ListedFight(stored, view.name, view)


def iterate_fights(store: EventStore, viewer: Viewer) -> Iterator[ListedFight]:
    """Yield the fights oldest first. Redacted output has no what-ifs, and numbers equal names."""
    name_counts = Counter[str]()
    for stored in store.list_fights():
        fight = load_listed_fight(store, stored, viewer)
        if fight.view is None:
            yield fight
        elif not (viewer.is_redacted and fight.view.is_what_if):
            yield replace(fight, name=claim_unique_name(fight.name, name_counts))


def claim_unique_name(name: str, name_counts: Counter[str]) -> str:
    """Count `name` in `name_counts`, and return it with its count unless it is the first."""
    name_counts[name] += 1
    return name if name_counts[name] == 1 else f"{name} ({name_counts[name]})"


def load_fight(store: EventStore, viewer: Viewer, name: str | None) -> FightAggregate:
    """Load the fight of this name or prefix or, with None, the one last started.

    For a player or a spectator, a what-if does not exist, and names are the redacted ones.
    """
    if viewer.is_game_master:
        return _load_aggregate(store, _find_stored_fight(store, viewer, name), viewer)
    if name is None:
        for stored in reversed(store.list_fights()):
            if not (aggregate := _load_aggregate(store, stored, viewer)).history.is_what_if:
                return aggregate
        raise Refused("the campaign has no fights yet", "no_fights")
    if stored := store.get_fight_by_name(name):
        view = create_view(aggregate := _load_aggregate(store, stored, viewer), viewer)
        if view.name == stored.name and not view.is_what_if:
            return aggregate
    fights = {fight.name: fight.stored for fight in iterate_fights(store, viewer)}
    return _load_aggregate(store, fights[match_name(name, fights, "fight")], viewer)


def _find_stored_fight(store: EventStore, viewer: Viewer, name: str | None) -> StoredFight:
    try:
        return store.find_fight(name)
    except Refused:
        if name is None or not viewer.is_redacted:
            raise
        raise create_unknown_name_error(name, (), "fight") from None


def _load_aggregate(store: EventStore, stored: StoredFight, viewer: Viewer) -> FightAggregate:
    try:
        return FightAggregate(store, stored)
    except StorageError as error:
        if not viewer.is_redacted:
            raise
        # The message has the fight's real name, and may quote its steps.
        raise StorageError(f"{get_anonymous_name(stored)} is corrupt", error.code) from None
