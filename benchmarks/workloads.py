"""The measured fights. Only this module uses combatlog's event store directly."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import count, cycle
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from combatlog import Campaign, Fight, Step
from combatlog.engine.aggregate import encode_validated_step
from combatlog.engine.parsing.roster import get_starter_roster_path
from combatlog.engine.simulation.tactic_runner import choose_automatic_command
from combatlog.rulesets.contract import Ruleset
from combatlog.rulesets.registry import load_ruleset

GAMES = ("spherus", "spellchrome", "sns", "scarik", "ibase")
PLAYER = "ann"
OPEN_FIGHT = "ongoing"
_DISTINCT_FIGHT_COUNT = 500
_MAX_STEPS = 2_000


class RecordedFight(Struct, frozen=True):
    name: str
    ruleset: Ruleset
    steps: list[Step]

    @property
    def event_count(self) -> int:
        return sum(len(step.events) for step in self.steps)


def get_roster_path(game: str) -> Path:
    return get_starter_roster_path(load_ruleset(game))


def generate_fights(seed: str, event_count: int) -> Iterator[RecordedFight]:
    """Yield finished fights with `event_count` events in all. Only the first few hundred differ."""
    distinct_fights = (_play_starter_fight(seed, index) for index in range(_DISTINCT_FIGHT_COUNT))
    for number, fight in zip(count(1), cycle(distinct_fights)):
        name, (first_step, *later_steps) = f"fight {number}", fight.steps
        first_step = replace(first_step, command=replace(first_step.command, name=name))
        yield RecordedFight(name, fight.ruleset, [first_step, *later_steps])
        if (event_count := event_count - fight.event_count) <= 0:
            return


def append_fights(campaign: Campaign, fights: Iterable[RecordedFight]) -> None:
    """Encode, validate, hash and store `fights` in one transaction."""
    store = campaign._store  # pyright: ignore[reportPrivateUsage]
    with store.write_transaction(create=True):
        for fight in fights:
            bodies = [encode_validated_step(fight.ruleset, step)[0] for step in fight.steps]
            store.add_fight(fight.name, bodies)


def add_open_fight(
    campaign: Campaign, combatant_count: int, *, min_events: int = 0, min_steps: int = 0
) -> Fight:
    """Add an unfinished Spherus fight, stopped at the start of a round.

    `PLAYER` controls the reds, so the blues are vague. One further blue combatant is hidden.
    """
    attributes = ("strength", "dexterity", "agility", "health", "willpower", "intelligence")
    stats = dict.fromkeys(attributes, 20) | {"hp": 100_000, "skills": {"art": 30}}
    red_count = combatant_count // 2
    combatants = [
        {"name": "Red", "side": "reds", "count": red_count, "player": PLAYER, **stats},
        {"name": "Blue", "side": "blues", "count": combatant_count - red_count - 1, **stats},
        {"name": "Lurker", "side": "blues", "hidden": True, **stats},
    ]
    # Playing in memory avoids a durable commit for each step.
    with Campaign() as scratch:
        fight = scratch.new_fight(OPEN_FIGHT, "spherus", {"combatant": combatants}, seed="open")
        event_count = 0
        while event_count < min_events or fight.step < min_steps or fight.state.intentions:
            event_count += len(_play_step(fight).events)
        scratch.export(export := BytesIO())
    campaign.import_fights(BytesIO(export.getvalue()))
    return campaign.fight(OPEN_FIGHT)


def _play_starter_fight(seed: str, index: int) -> RecordedFight:
    """`PLAYER` controls the first combatant, so that redacted output has numbers to withhold."""
    game = GAMES[index % len(GAMES)]
    with Campaign() as campaign:
        fight = campaign.new_fight(game, game, get_roster_path(game), seed=f"{seed} {index}")
        fight.set(next(iter(fight.state.combatants)), player=PLAYER)
        while not fight.state.over and fight.step < _MAX_STEPS:
            _play_step(fight)
        return RecordedFight(game, fight.ruleset, fight.steps())


def _play_step(fight: Fight) -> Step:
    question = next(iter(fight.view(refresh=False).questions), None)
    return fight.execute(choose_automatic_command(fight.ruleset, fight.state, question))
