"""In a fight with no secrets, a player's narration equals the game master's."""

import pytest

from combatlog import SPECTATOR, Campaign
from support.random_play import ALL_RULES, TEST_SEEDS, RandomPlayer, load_roster
from support.third_party import install_scuffle


@pytest.mark.parametrize("seed", TEST_SEEDS)
@pytest.mark.parametrize("rules", [*ALL_RULES, "scuffle"])
def test_a_player_reads_what_the_game_master_reads(rules, seed):
    with install_scuffle():
        roster = load_roster(rules, seed)
        roster["combatant"][0]["player"] = "ann"
        for entry in roster["combatant"]:
            entry |= {"hidden": False, "vague": False}
        dice = ("engine", "table")[seed % 2]
        fight = Campaign().new_fight("test", rules, roster, dice=dice, seed="seed")
        player = RandomPlayer(rules, seed, with_rulings=False, fight=fight)
        # The declarations of an unresolved round would be a secret.
        while fight.step < 50 or fight.status().waiting or fight.state.intentions:
            player.play_step()
            if fight.state.over:
                break
        for viewer in ("ann", SPECTATOR):
            viewers_fight = fight.for_viewer(viewer)
            assert viewers_fight.replay() == fight.replay()
            assert viewers_fight.status() == fight.status()
            for name in fight.state.combatants:
                assert viewers_fight.why(name) == fight.why(name)
