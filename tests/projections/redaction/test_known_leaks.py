"""Ways in which a player could once learn a secret, or was shown something false."""

import pytest
from msgspec import json

from combatlog import SHARING_GAME_MASTER, Campaign, StorageError
from combatlog.events.vocabulary import Attacked, Healed, Rolled
from support.errors import expect_error
from support.fights import create_party_fight, find_events
from support.random_play import RandomPlayer, load_roster
from support.spherus import ALLEY, create_combatant
from support.tampering import execute_script
from support.third_party import install_scuffle

LURKER = {"name": "Lurker", "side": "foes", "hp": 977, "initiative": 17, "hidden": True}


@pytest.fixture
def fight(campaign):
    """The order is Ilse, the hidden Lurker, Vex and Ogre."""
    return create_party_fight(campaign, LURKER)


@pytest.mark.parametrize("rules", ["spherus", "scarik", "ibase"])
def test_a_declaration_is_secret_from_other_sides_until_the_round_resolves(rules):
    roster = load_roster(rules, 0)
    roster["combatant"][0]["player"] = "ann"
    fight = Campaign().new_fight("test", rules, roster, seed="seed")
    ally, *_, foe = fight.status().awaited
    commands = [fight.ruleset.tactic(fight.state, who) for who in (ally, foe)]
    for command in commands:
        fight.execute(command)
    player_fight = fight.for_viewer("ann")
    assert player_fight.status()[ally].intention == fight.status()[ally].intention
    assert player_fight.status()[foe].intention == "something"
    assert foe not in player_fight.status().awaited
    declaration = fight.status()[foe].intention
    assert declaration not in player_fight.replay() + player_fight.transcript()
    assert fight.status(player=True)[ally].intention == "something"
    player = RandomPlayer(rules, 0, with_rulings=False, fight=fight)
    fight.next()
    while fight.status().round == 1:
        player.play_step()
    assert f"{foe} declares {declaration}" in player_fight.replay()


@pytest.mark.parametrize(
    "line",
    ["export -", "audit", "stats damage --what-ifs", "fights", "query 'FROM events'"],
)
def test_campaign_wide_output_leaves_out_a_what_if(run_cli, fight, line):
    what_if = fight.fork("dream")
    what_if.reveal("Lurker")
    what_if.damage("Lurker", 5)
    output = run_cli.invoke_command(f"{line} --player").output.lower()
    assert "lurker" not in output
    assert "dream" not in output


def test_a_what_if_shows_nothing_that_its_parent_hides(campaign):
    fight = create_party_fight(campaign, LURKER, name="the Lurker waits")
    what_if = fight.fork("dream")
    what_if.reveal("Lurker")
    outputs = (what_if.replay, what_if.transcript, what_if.replay_html)
    assert all("Lurker" not in get_output(player=True) for get_output in outputs)
    assert "Lurker" in what_if.replay()


def test_a_hidden_name_stays_masked_in_a_carried_condition(campaign, fight):
    fight.effect("Vex", "cursed by Lurker")
    second = campaign.new_fight("b", "tracker", carry="cave:party")
    third = campaign.new_fight("c", "tracker", carry="b")
    for carrier in (fight, second, third):
        [condition] = carrier.status(player=True)["Vex"].conditions
        assert condition.replace("-", " ") == "cursed by someone"
        assert "lurker" not in carrier.replay(player=True).lower()


@pytest.mark.parametrize("name", ['O\'Lurk "the Knife"', "Lurk\u200cer", "Lurk\\er"])
def test_a_hidden_name_with_escaped_characters_stays_masked_when_carried(campaign, name):
    create_party_fight(campaign, LURKER | {"name": name}).effect("Vex", f"cursed by {name}")
    second = campaign.new_fight("b", "tracker", carry="cave:party")
    [condition] = second.status(player=True)["Vex"].conditions
    assert condition.replace("-", " ") == "cursed by someone"


def test_carrying_from_a_corrupt_fight_does_not_disclose_its_name(campaign):
    campaign.new_fight("lair of Lurker", "tracker", {"combatant": [LURKER]})
    execute_script(campaign.path, "UPDATE steps SET hash = x'00'")
    with pytest.raises(StorageError) as raised:
        campaign.for_viewer(SHARING_GAME_MASTER).new_fight("b", "tracker", carry="lair")
    assert raised.value.code == "corrupt_fight"
    assert "Lurker" not in f"{raised.value} {raised.value.parameters}"


def test_a_shared_simulation_omits_the_hidden_and_cannot_be_saved(tmp_path):
    fight = Campaign().new_fight("alley", "spherus", ALLEY, seed="seed")
    shared_fight = fight.for_viewer(SHARING_GAME_MASTER)
    expected = shared_fight.simulate(20, seed="s", workers=1)
    fight.add(**create_combatant("Lurker", hidden=True))
    assert shared_fight.simulate(20, seed="s", workers=1) == expected
    with expect_error("forbidden"):
        shared_fight.simulate(1, save=tmp_path / "saved.combatlog")


def test_a_hidden_turn_looks_like_the_visible_turn_before_it(run_cli, fight):
    expected = run_cli("status --player")
    fight.next()
    assert fight.status().turn == "Lurker"
    assert run_cli("status --player").replace("step 2", "step 1") == expected


def test_adding_a_hidden_combatant_shows_nothing(fight):
    expected = (fight.transcript(player=True), fight.steps(player=True))
    fight.add(name="Stalker", side="foes", hp=30, initiative=10, hidden=True)
    assert (fight.transcript(player=True), fight.steps(player=True)) == expected


@pytest.mark.parametrize("name", ["l", "lu", "lurker", "Lurker", "lur*", "lurkr"])
@pytest.mark.parametrize(
    "submit",
    [
        lambda fight, name: fight.do("Ilse", "stab", name, damage=5),
        lambda fight, name: fight.do(name, "stab", "Ogre"),
        lambda fight, name: fight.roll("1d20", by=name),
        lambda fight, name: fight.why(name),
        lambda fight, name: fight.list_available_actions(name),
    ],
)
def test_a_hidden_name_is_an_unknown_name(fight, name, submit):
    messages = []
    for candidate in (fight, create_party_fight()):
        with expect_error("unknown_name") as caught:
            submit(candidate.for_viewer("ann"), name)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]
    assert fight.status()["Lurker"].hp == 977


def test_an_attack_on_a_vague_foe_shows_only_its_outcome_and_damage(rules):
    roster = load_roster(rules, 0)
    roster["combatant"][0]["player"] = "ann"
    fight = Campaign().new_fight("test", rules, roster, seed="seed")
    player = RandomPlayer(rules, 0, with_rulings=False, fight=fight)
    while fight.step < 80 and not fight.state.over:
        player.play_step()
    foes = {
        foe.name for foe in fight.status().combatants if foe.side != roster["combatant"][0]["side"]
    }
    player_fight = fight.for_viewer("ann")
    attacks = find_events(player_fight, Attacked)
    assert [a.outcome for a in attacks] == [a.outcome for a in find_events(fight, Attacked)]
    assert all((a.defence, a.modifiers) == (None, {}) for a in attacks if a.target in foes)
    assert not foes & {roll.who for roll in find_events(player_fight, Rolled)}
    assert any(fight.status()[foe].hp < fight.status()[foe].max_hp for foe in foes)
    assert {player_fight.status()[foe].hp for foe in foes} == {None}


@pytest.mark.parametrize("is_read_first", [True, False])
def test_a_view_is_an_immutable_snapshot(fight, is_read_first):
    fight.reveal("Ogre", vague=False)
    view = fight.view(player=True)
    if is_read_first:
        view.get_status()
    fight.reveal("Ogre", vague=True)
    fight.damage("Ogre", 13)
    assert view.get_status()["Ogre"].hp == 50
    assert b"37" not in json.encode([step.events for step in view.steps])


def test_a_visible_combatants_words_are_never_altered(campaign):
    hidden = [LURKER | {"name": name, "initiative": 1} for name in ("Shadow", "Lair")]
    fight = create_party_fight(campaign, *hidden, name="lair")
    fight.do("Shadow", "hit", "Ilse", damage=1)
    fight.do("Ilse", "shadow-bolt", "Ogre", damage=3)
    fight.roll("1d20", by="Ilse", purpose="to hit")
    fight.for_viewer("ann").note("I watch the shadow")
    fight.note("Shadow moves among the shadowy pillars")
    replay = fight.replay(player=True)
    assert replay.startswith("lair")
    for text in ("shadow-bolt", "Ilse, to hit", "the shadow\n", "someone moves among the shadowy"):
        assert text in replay


def test_a_vague_foes_figures_are_neither_false_nor_exact(campaign):
    troll = {"name": "Troll", "side": "foes", "hp": 211, "current_hp": 100, "initiative": 1}
    fight = create_party_fight(campaign, troll)
    fight.do("Troll", "regenerate", heal=500)
    fight.set("Troll", hp=0)
    [healed, *_] = find_events(fight.for_viewer("ann"), Healed)
    assert (healed.rolled, healed.restored, healed.hp) == (None, None, None)
    rows = [
        row
        for report in ("fight-summary", "records", "healing", "damage")
        for row in campaign.stats(report, player=True)
    ]
    assert not {500, 211, 111, 100} & {value for row in rows for value in row.values()}
    assert not any(number in fight.replay(player=True) for number in ("500", "211", "111"))
    summary = campaign.stats("fight-summary", player=True)
    [troll_row] = (row for row in summary if "Troll" in row.values())
    assert (troll_row["hp"], troll_row["max_hp"]) == (None, None)


@pytest.mark.parametrize(("roster_value", "hp"), [({}, None), ({"vague": False}, 9)])
def test_a_foe_of_a_player_side_is_vague_by_default(roster_value, hp):
    rat = {"name": "Rat", "side": "foes", "hp": 9, "initiative": 1} | roster_value
    fight = create_party_fight(None, rat)
    assert fight.status(player=True)["Rat"].hp == hp
    assert fight.status(player=True)["Ilse"].hp == 20
    fight.reveal("Rat", vague=False)
    assert fight.status(player=True)["Rat"].hp == 9


def test_a_player_sees_a_hidden_ally_and_a_spectator_does_not(fight):
    fight.hide("Vex")
    assert fight.for_viewer("ann").status()["Vex"].hp == 15
    assert "Vex" not in fight.replay(player=True)


def test_a_roll_whose_modifiers_are_withheld_has_no_false_total():
    with install_scuffle():
        roster = load_roster("scuffle", 0)
        roster["combatant"][0]["player"] = "ann"
        campaign = Campaign()
        fight = campaign.new_fight("test", "scuffle", roster, dice="table")
        fight.answer(6, 2)
        fight.do("Miller", "strike", "Smith")
        fight.answer([2, 3])
        query = "SELECT faces, total FROM rolls WHERE purpose = 'to hit'"
        assert campaign.query(query) == [{"faces": [2, 3], "total": 6}]
        assert campaign.query(query, player=True) == [{"faces": [2, 3], "total": None}]
        assert "to hit (2d6: 2, 3): 5 before modifiers" in fight.replay(player=True)


def test_a_foe_who_is_carried_without_the_party_stays_vague(campaign, fight):
    fight.damage("Ogre", 13)
    second = campaign.new_fight("b", "tracker", carry="cave:foes")
    assert (second.status()["Ogre"].hp, second.status(player=True)["Ogre"].hp) == (37, None)


def test_hiding_and_revealing_is_not_narrated_as_leaving(fight):
    fight.hide("Ogre")
    fight.reveal("Ogre")
    assert "Ogre is no longer seen" in fight.replay(player=True)


def test_an_opposed_players_question_names_only_the_player(campaign):
    combatants = [{"name": "Ilse", "player": "ann"}, {"name": "Vex", "player": "bo"}]
    entries = [c | {"side": c["name"], "hp": 9, "initiative": "1d12"} for c in combatants]
    fight = campaign.new_fight("duel", "tracker", {"combatant": entries}, dice="table")
    fight.for_viewer("ann").answer(3)
    [question] = fight.for_viewer("ann").status().questions
    assert (question.who, question.player, question.dice) == ("Vex", "bo", None)
    with expect_error("forbidden"):
        fight.for_viewer("ann").answer(1)


def test_a_past_status_does_not_show_the_wait_for_a_hidden_roll():
    fight = create_party_fight(None, LURKER | {"initiative": "1d20"}, dice="table")
    fight.answer(19)
    assert fight.status(at=1).waiting.who == "Lurker"
    status = fight.status(at=1, player=True)
    assert (status.waiting, status.turn) == (None, "Ilse")
