"""What a player and a spectator may do."""

import random

import pytest
from msgspec import to_builtins

from combatlog import SHARING_GAME_MASTER, SPECTATOR, Campaign, Do, Fight, Forbidden, Refused
from combatlog.events import commands
from combatlog.events import vocabulary as events
from support.errors import expect_error
from support.fights import create_party_fight
from support.internals import get_aggregate, get_history
from support.random_play import TEST_SEEDS, RandomPlayer, load_roster

GAME_MASTER_COMMANDS = [
    commands.Damage(("Ogre",), "3"),
    commands.Heal(("Ilse",), "3"),
    commands.StartEffect(("Ilse",), "blessed"),
    commands.EndEffect(("Ilse",), "prone"),
    commands.Add(()),
    commands.Remove(("Ogre",)),
    commands.SetStats(("Ilse",), {"hp": 99}),
    commands.SetVisibility(("Ogre",), hidden=False, exact=True),
    commands.End(),
    commands.Redo(),
    commands.Amend(1),
    commands.Next(whole_round=True),
    commands.Note("a secret", secret=True),
]
PLAYER_COMMANDS = [
    Do(("Ilse",), "stab", "Ogre", {"damage": 4}),
    commands.Roll("Ilse", "1d20", "perception"),
    commands.Next(),
    commands.Note("we should run"),
]


@pytest.fixture
def fight():
    return create_party_fight()


def test_every_ruling_is_among_the_commands_tested():
    tested_types = {type(command) for command in GAME_MASTER_COMMANDS}
    assert tested_types >= set(commands.Ruling.__subclasses__())


@pytest.mark.parametrize("command", GAME_MASTER_COMMANDS, ids=repr)
def test_a_player_cannot_submit_a_game_master_command(fight, command):
    with expect_error("forbidden"):
        fight.execute(command, "ann")
    assert fight.step == 1


@pytest.mark.parametrize("command", PLAYER_COMMANDS, ids=repr)
def test_a_step_records_its_author(fight, command):
    assert fight.execute(command, "ANN").author == "ann"
    assert fight.steps()[-1].author == "ann"
    assert "ann" in fight.transcript().splitlines()[-1]
    assert fight.execute(commands.Note("later"), SHARING_GAME_MASTER).author is None


@pytest.mark.parametrize("viewer", [SPECTATOR, "stranger", "an", "game master"])
@pytest.mark.parametrize("command", [*PLAYER_COMMANDS, commands.Undo()], ids=repr)
def test_whoever_controls_no_combatant_can_do_nothing(fight, viewer, command):
    with expect_error("forbidden"):
        fight.execute(command, viewer)


@pytest.mark.parametrize(
    "command",
    [
        Do(("Ilse",), "stab", "Ogre"),
        Do(("party",), "stab", "Ogre"),
        Do(("Ogre",), "club", "Ilse"),
        commands.Roll("Ilse", "1d20", "perception"),
        commands.Next(),
    ],
    ids=repr,
)
def test_a_player_cannot_act_for_another_combatant(fight, command):
    with expect_error("forbidden"):
        fight.execute(command, "bo")


def test_set_changes_who_controls_a_combatant(fight):
    fight.set("Ilse", player="bo")
    with expect_error("forbidden"):
        fight.for_viewer("ann").next()
    assert fight.for_viewer("bo").next().author == "bo"


def test_a_players_name_matches_with_either_apostrophe(fight):
    fight.set("Ilse", player="O\u2019Neil")
    assert fight.for_viewer("o'neil").next().author == "O\u2019Neil"


def test_a_player_cannot_pass_a_game_master_parameter(rules):
    roster = load_roster(rules, 0)
    roster["combatant"][0]["player"] = "ann"
    fight = Campaign().new_fight("test", rules, roster)
    actor, *_, target = fight.state.combatants
    actions = {a.name: a.parameters["properties"] for a in fight.list_available_actions(actor)}
    name = next((name for name in actions if "bonus" in actions[name]), "stab")
    with expect_error("forbidden", parameter="bonus"):
        fight.for_viewer("ann").do(actor, name, target, bonus=99)
    listed = fight.for_viewer("ann").list_available_actions(actor)
    assert not any("bonus" in action.parameters["properties"] for action in listed)


@pytest.mark.parametrize(("dice", "is_allowed"), [("table", True), ("engine", False)])
def test_a_player_types_faces_only_on_table_dice(dice, is_allowed):
    fight = create_party_fight(dice=dice)
    command = commands.Roll("Ilse", "1d20", "perception", faces=(20,))
    if is_allowed:
        assert fight.execute(command, "ann").events[0].total == 20
    else:
        with expect_error("forbidden"):
            fight.execute(command, "ann")


def test_a_player_can_undo_only_their_own_newest_step(fight):
    ann, bo = fight.for_viewer("ann"), fight.for_viewer("bo")
    ann.do("Ilse", "stab", "Ogre", damage=4)
    ann.do("Ilse", "stab", "Ogre", damage=5)
    for player, step_count in ((bo, 1), (ann, 2)):
        with expect_error("forbidden"):
            player.undo(step_count)
    ann.undo()
    assert fight.status()["Ogre"].hp == 46
    with expect_error("forbidden"):
        ann.undo()


def test_a_player_cannot_undo_an_engine_roll(fight):
    ann = fight.for_viewer("ann")
    ann.do("Ilse", "stab", "Ogre", damage="1d6")
    with expect_error("forbidden"):
        ann.undo()


def test_a_viewer_cannot_gain_the_game_masters_access():
    campaign = Campaign()
    create_party_fight(campaign)
    players_campaign = campaign.for_viewer("ann")
    fight = players_campaign.fight()
    attempts = [
        lambda: fight.state,
        lambda: fight.instead,
        lambda: fight.for_viewer("bo"),
        lambda: fight.execute(commands.Next(), SHARING_GAME_MASTER),
        lambda: fight.fork("mine"),
        lambda: fight.simulate(1),
        lambda: players_campaign.for_viewer(SHARING_GAME_MASTER),
        lambda: players_campaign.new_fight("mine", "tracker"),
        lambda: players_campaign.import_fights("any.jsonl"),
        lambda: campaign.fight().fork("dream").for_viewer("ann"),
    ]
    for attempt in attempts:
        with expect_error("forbidden"):
            attempt()


class _CommandRecorder(Fight):
    """Keeps the last command that it is given, and executes none."""

    def execute(self, command):
        self.command = command
        return command


def assert_within_authority(step, before, asked_names, own_names, previous_step):
    """The design's table, stated without the authorizer."""
    command = step.command
    assert step.author == "ann"
    match command:
        case commands.Do():
            assert set(command.actors) <= own_names
            assert not any(key.endswith(("bonus", "force")) for key in command.params)
        case commands.Answer():
            own_sides = {before[name].side for name in own_names}
            typed = (e for e in step.events if isinstance(e, events.Chose) or _is_entered(e))
            assert {event.who for event in typed} <= own_names | own_sides
            assert asked_names & (own_names | own_sides)
        case commands.Roll():
            assert command.who in own_names
        case commands.Next():
            assert before.turn in own_names
            assert not command.whole_round
        case commands.Undo():
            assert (command.steps, previous_step.author) == (1, "ann")
            assert not any(getattr(e, "draw", None) is not None for e in previous_step.events)
        case _:
            assert command == commands.Note(command.text)
    ruling_types = (events.Joined, events.Left, events.VisibilityChanged, events.PlayerChanged)
    assert not any(isinstance(event, ruling_types) for event in step.events)
    if isinstance(command, commands.Do) and before.turn is None:
        # A declaration must not resolve the round.
        assert not any(isinstance(event, events.RoundStarted) for event in step.events)


def _is_entered(event):
    return isinstance(event, events.Rolled) and event.entered


@pytest.mark.parametrize("seed", TEST_SEEDS)
def test_random_commands_from_a_player_stay_within_their_authority(rules, seed):
    roster, rng = load_roster(rules, seed), random.Random(seed)
    roster["combatant"][0]["player"], roster["combatant"][1]["player"] = "ann", "bo"
    fight = Campaign().new_fight("test", rules, roster, dice=("engine", "table")[seed % 2], seed="")
    own_names = {name for name, c in fight.state.combatants.items() if c.player == "ann"}
    game_master = RandomPlayer(rules, seed, with_rulings=False, fight=fight)
    source = RandomPlayer(rules, -seed, fight=_CommandRecorder(get_aggregate(fight)))
    accepted_count = forbidden_count = 0
    for _ in range(120):
        before, previous_step = fight.state, get_history(fight).steps[-1]
        asked_names = {question.who for question in fight.status().questions}
        try:
            create_command = rng.choice(
                [source.play_step, source.make_random_ruling, commands.Next]
            )
            command = create_command()
            if isinstance(command, commands.Answer):
                command = commands.Answer(command.values * rng.randint(1, 3))
            fight.execute(command, "ann")
        except Refused as error:
            forbidden_count += isinstance(error, Forbidden)
            assert get_history(fight).steps[-1] is previous_step
            assert to_builtins(fight.state.combatants) == to_builtins(before.combatants)
            if rng.random() < 0.3:
                game_master.play_step()
        else:
            accepted_count += 1
            step = get_history(fight).steps[-1]
            assert_within_authority(step, before, asked_names, own_names, previous_step)
    assert accepted_count > 0
    assert forbidden_count > 0
