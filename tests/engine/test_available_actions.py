"""`list_available_actions` agrees with `do`, in every ruleset."""

import pytest

from combatlog import Campaign, Do
from support.errors import expect_error
from support.random_play import TEST_SEEDS, RandomPlayer, load_roster


def assert_listing_matches_execution(fight, listed):
    def execute_action(target, params):
        return fight.execute(Do((listed.actor,), listed.name, target, params))

    assert listed.enabled == bool(listed.variants) == (listed.reason is None)
    for variant in listed.variants:
        for target in variant.targets:
            execute_action(target, variant.params)
            fight.undo()
    variant_targets = {target for variant in listed.variants for target in variant.targets}
    assert set(listed.targets) <= variant_targets
    if not listed.enabled:
        assert listed.targets == []
        with expect_error(listed.reason.code):
            execute_action(listed.reason.target, listed.reason.params)


@pytest.mark.parametrize("seed", TEST_SEEDS)
def test_enabled_actions_are_accepted_and_disabled_ones_refused_with_their_code(rules, seed):
    player = RandomPlayer(rules, seed, dice="engine" if seed % 3 else "table")
    fight, enabled_flags = player.fight, set()
    for index in range(30):
        player.play_step()
        if index % 5 != seed % 5:
            continue
        other = player.rng.choice(list(fight.state.combatants))
        for actor in dict.fromkeys([*fight.ruleset.get_awaited(fight.state)[:1], other]):
            for listed in fight.list_available_actions(actor):
                assert_listing_matches_execution(fight, listed)
                enabled_flags.add(listed.enabled)
    assert enabled_flags


@pytest.mark.parametrize("seed", TEST_SEEDS)
def test_the_action_that_the_tactic_chooses_is_listed_as_enabled(rules, seed):
    player = RandomPlayer(rules, seed, dice="engine", with_rulings=False)
    fight = player.fight
    for _ in range(12):
        player.play_step()
        if fight.status().waiting or fight.state.over:
            continue
        for actor in fight.ruleset.get_awaited(fight.state)[:1]:
            if command := fight.ruleset.tactic(fight.state, actor):
                listed = {action.name: action for action in fight.list_available_actions(actor)}
                assert listed[command.action].enabled, command


def test_the_schema_offers_a_target_or_a_square_where_either_is_enough():
    roster = load_roster("spellchrome", 0)
    fight = Campaign().new_fight("test", "spellchrome", roster, seed="seed")
    [move] = (action for action in fight.list_available_actions() if action.name == "move")
    assert move.parameters["required"] == []
    assert move.parameters["anyOf"] == [{"required": ["target"]}, {"required": ["to"]}]
