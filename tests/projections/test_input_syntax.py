import pytest
from msgspec import Struct

from combatlog.events import commands
from combatlog.projections.input_syntax import format_command, format_roster_diff


class Teleport(Struct, tag="teleport_to"):
    """Has the shape of a ruling. Subclassing `Ruling` would register it as a command type."""

    targets: tuple[str, ...]
    square: tuple[int, int]
    max_range: int = 30
    silent: bool = False
    allies: tuple[str, ...] = ()
    costs: dict[str, int] = {}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (Teleport(("Ilse", "Odo"), (2, 3)), "teleport-to Ilse,Odo 2,3"),
        (Teleport(("Ilse",), (2, 3), 0, True), "teleport-to Ilse 2,3 --max-range 0 --silent"),
        (commands.Damage(("Goblin 1",), "2d6", "Ilse"), "damage 'Goblin 1' 2d6 --by Ilse"),
        (commands.Damage(("Ogre",), "3", attribution="nobody"), "damage Ogre 3 --by nobody"),
        (commands.Damage(("Ogre",), "3", attribution="inferred"), "damage Ogre 3"),
        (commands.Heal(("O'Brien",), "5", temp=True), 'heal "O\'Brien" 5 --temp'),
        (
            commands.StartEffect(("Ilse",), "blessed", rounds=2, keep_longer=True),
            "effect Ilse blessed --rounds 2",
        ),
        (commands.EndEffect(("Ilse",), "blessed"), "effect Ilse blessed --end"),
        (commands.Remove(("Ogre",)), "remove Ogre"),
        (commands.SetVisibility(("Ogre",), hidden=False, vague=False), "reveal Ogre --exact"),
        (commands.Note("a trap", secret=True), "note 'a trap' --secret"),
        (commands.End(), "end"),
        (commands.Undo(2), "undo 2"),
    ],
)
def test_a_command_is_formatted_in_command_line_syntax(command, expected):
    assert format_command(command) == expected


def test_roster_diff_keeps_the_settings_apart_from_a_combatant_of_that_name():
    old, new = (
        commands.Add((commands.Entrant("settings", "party", {"hp": hp}),), {"save": save})
        for hp, save in ((5, 15), (6, 10))
    )
    expected = "settings: save 15, now 10; the combatant settings: hp 5, now 6"
    assert format_roster_diff(old, new) == expected
