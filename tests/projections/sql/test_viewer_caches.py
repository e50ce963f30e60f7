"""One cache for each audience."""

import shutil
import stat
import sys
import time

import pytest

from combatlog.common.viewers import SPECTATOR, to_viewer
from combatlog.projections.sql import change_detection
from combatlog.projections.sql.cache import get_cache_path
from combatlog.projections.sql.table_access import SkippedFightWarning
from combatlog.rulesets.registry import load_ruleset
from projections.sql.test_viewers import LURKER, OGRE, VEX, start_fight

PLUGIN = """
from combatlog.rulesets.tracker import RULESET as TRACKER

RULESET = type("Plugin", (type(TRACKER),), {"name": "plugin"})()
"""


@pytest.fixture
def cave(campaign):
    start_fight(campaign, "bridge", VEX, OGRE)
    return start_fight(campaign, "cave", VEX, OGRE, LURKER)


def count_loaded_fights(campaign, viewer):
    """Return the number of fights that the next report loads from the store."""
    # A file signature is valid only once the last write is older than a timestamp's resolution.
    time.sleep(0.03)
    counts = [0]
    campaign.for_viewer(viewer).run_report("fights", progress=lambda _, n: counts.append(n))
    return counts[-1]


def list_caches(campaign):
    return set(campaign.path.parent.glob("*.duckdb*"))


@pytest.mark.parametrize("viewer", [SPECTATOR, "ann", "eve"])
def test_only_changed_fights_are_loaded_again(campaign, cave, viewer):
    assert [count_loaded_fights(campaign, viewer) for _ in range(2)] == [2, 0]
    cave.fork("dream")
    assert count_loaded_fights(campaign, viewer) == 0
    cave.hide("Ogre")
    assert count_loaded_fights(campaign, viewer) == 1
    statement = "SELECT who FROM combatants WHERE fight = 'cave'"
    assert campaign.for_viewer(viewer).query(statement) == [{"who": "Vex"}]


def test_only_a_player_who_controls_a_combatant_gets_a_cache(campaign, cave):
    cave.fork("dream").set("Ogre", player="eve")
    for name in ("eve", "../x", "an", "ann", "ANN"):
        campaign.for_viewer(name).stats("damage")
    campaign.stats("damage", player=True)
    expected = {get_cache_path(campaign.path, viewer) for viewer in (SPECTATOR, to_viewer("ann"))}
    assert list_caches(campaign) == expected


def test_a_player_who_takes_control_of_a_hidden_combatant_sees_it(campaign, cave):
    player, statement = campaign.for_viewer("bob"), "SELECT hp FROM combatants WHERE who = 'Lurker'"
    assert player.query(statement) == []
    cave.set("Lurker", player="bob")
    assert player.query(statement) == [{"hp": 77}]
    cave.undo()
    assert player.query(statement) == []


@pytest.mark.skipif(sys.platform == "win32", reason="requires POSIX permissions")
def test_redacted_caches_have_the_campaigns_permissions(campaign, cave):
    campaign.path.chmod(0o640)
    campaign.for_viewer("ann").stats("damage")
    assert [stat.S_IMODE(file.stat().st_mode) for file in list_caches(campaign)] == [0o640] * 2


def test_the_cache_of_another_audience_is_rebuilt(campaign, cave):
    campaign.stats("damage")
    shutil.copy(get_cache_path(campaign.path), get_cache_path(campaign.path, SPECTATOR))
    assert campaign.query("FROM combatants WHERE who = 'Lurker'", player=True) == []


def test_a_library_change_rebuilds_a_redacted_cache(campaign, cave, monkeypatch):
    count_loaded_fights(campaign, SPECTATOR)
    monkeypatch.setattr(change_detection, "compute_library_checksum", lambda: 0)
    assert [count_loaded_fights(campaign, SPECTATOR) for _ in range(2)] == [2, 0]


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Installs a version of the ruleset `plugin` or, with None, uninstalls it."""
    (directory := tmp_path / "site" / "plugin-1.dist-info").mkdir(parents=True)
    (directory.parent / "sql_test_plugin.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(directory.parent)

    def install_version(version):
        entry_point = "[combatlog.rulesets]\nplugin = sql_test_plugin:RULESET\n"
        (directory / "METADATA").write_text(f"Name: plugin\nVersion: {version}\n")
        (directory / "entry_points.txt").write_text(entry_point if version else "")
        load_ruleset.cache_clear()

    yield install_version
    load_ruleset.cache_clear()
    sys.modules.pop("sql_test_plugin", None)


def test_a_ruleset_change_reloads_only_its_fights(campaign, cave, install_plugin, monkeypatch):
    install_plugin(1)
    campaign.new_fight("tower", "plugin", {"combatant": [VEX, OGRE]})
    assert [count_loaded_fights(campaign, SPECTATOR) for _ in range(2)] == [3, 0]
    install_plugin(2)
    assert count_loaded_fights(campaign, SPECTATOR) == 1
    monkeypatch.setattr(type(load_ruleset("plugin")), "version", 99)
    assert count_loaded_fights(campaign, SPECTATOR) == 1
    install_plugin(None)
    with pytest.warns(SkippedFightWarning, match="fight number 3"):
        assert len(campaign.stats("fights", player=True)) == 2
    install_plugin(2)
    assert len(campaign.stats("fights", player=True)) == 3
