import pytest

from combatlog import Campaign
from support.cli import CliDriver
from support.random_play import ALL_RULES


@pytest.fixture
def run_cli(tmp_path):
    return CliDriver(tmp_path)


@pytest.fixture(params=ALL_RULES)
def rules(request):
    """Each registered ruleset in turn."""
    return request.param


ROSTER = {
    "combatant": [
        {"name": "Ash", "side": "heroes", "hp": 30, "initiative": "1d20"},
        {"name": "Ogre", "side": "monsters", "hp": 50, "initiative": "1d20"},
    ]
}


@pytest.fixture
def campaign(run_cli):
    with Campaign(run_cli.campaign) as campaign:
        yield campaign


@pytest.fixture
def start_tracker_fight(campaign):
    """A factory of tracker fights between Ash and an ogre."""
    return lambda name, **options: campaign.new_fight(name, "tracker", ROSTER, **options)


@pytest.fixture
def cave(start_tracker_fight):
    """Five steps, of which the second rolls engine dice and the fourth is undone."""
    fight = start_tracker_fight("cave", seed="moss and stone")
    fight.damage("Ogre", "2d6", by="Ash")
    fight.note("the torch gutters")
    fight.damage("Ash", 7)
    fight.undo()
    return fight


@pytest.fixture
def campaign_path(run_cli, cave, start_tracker_fight):
    """The path of a campaign with the fights `cave` and `bridge`, whose rows are interleaved."""
    bridge = start_tracker_fight("bridge", seed="rope")
    cave.heal("Ogre", 1)
    bridge.damage("Ash", 2)
    bridge.next()
    return run_cli.campaign


@pytest.fixture
def run_second_cli(tmp_path):
    """A `CliDriver` on a second campaign, in its own directory."""
    (directory := tmp_path / "second").mkdir()
    return CliDriver(directory)
