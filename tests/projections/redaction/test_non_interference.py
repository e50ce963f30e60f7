"""Non-interference: two fights that differ only in secrets give a player the same outputs."""

import difflib
from itertools import count, cycle

import pytest

from combatlog import SHARING_GAME_MASTER, SPECTATOR
from combatlog.engine.history import FightHistory
from combatlog.events import vocabulary as events
from combatlog.projections.fight_view import FightView
from combatlog.projections.redaction import visible_state
from combatlog.projections.redaction.event_filter import EventFilter
from combatlog.projections.redaction.redactor import Redactor
from combatlog.projections.redaction.secrets import Secrets
from combatlog.projections.redaction.view import RedactedView
from combatlog.projections.redaction.visibility import Visibility
from support.random_play import ALL_RULES, TEST_SEEDS
from support.third_party import install_scuffle
from support.twin_fights import PLAYER, SECRET_KINDS, TwinFights
from support.viewer_outputs import (
    collect_campaign_outputs,
    collect_console_outputs,
    collect_fight_outputs,
    collect_live_outputs,
)

GAMES = (*ALL_RULES, "scuffle")
STEP_COUNT = 24


class LeakError(AssertionError):
    pass


@pytest.fixture(autouse=True, scope="module")
def register_scuffle():
    with install_scuffle():
        yield


def assert_equal_outputs(twins, collect_outputs, viewer):
    control, variant = (collect_outputs(campaign, viewer) for campaign in twins.campaigns)
    assert control.keys() == variant.keys()
    for name, text in control.items():
        if text != variant[name]:
            diff = difflib.unified_diff(text.split("\n"), variant[name].split("\n"), n=1)
            raise LeakError("\n".join([name, *(line[:300] for line in list(diff)[3:17])]))


def play_twins(rules, seed, secret_kinds, paths=(None, None)):
    """Compare the live outputs after each step. Return the fights as they were when comparable."""
    viewers = cycle([PLAYER, SPECTATOR, SHARING_GAME_MASTER])
    twins = TwinFights(rules, seed, secret_kinds)
    step_count = twins.play_steps(
        STEP_COUNT, lambda: assert_equal_outputs(twins, collect_live_outputs, next(viewers))
    )
    if step_count and (step_count < STEP_COUNT or any(paths)):
        twins = TwinFights(rules, seed, secret_kinds, paths)
        twins.play_steps(step_count)
    return twins if step_count else None


def verify_fight_outputs(rules, seed, secret_kind):
    if twins := play_twins(rules, seed, (secret_kind,)):
        assert_equal_outputs(twins, collect_fight_outputs, (PLAYER, PLAYER, SPECTATOR)[seed % 3])


@pytest.mark.parametrize("seed", TEST_SEEDS[: len(TEST_SEEDS) // 2])
@pytest.mark.parametrize("secret_kind", SECRET_KINDS)
@pytest.mark.parametrize("rules", GAMES)
def test_no_output_or_error_of_a_fight_depends_on_a_secret(rules, secret_kind, seed):
    verify_fight_outputs(rules, seed, secret_kind)


@pytest.mark.parametrize("rules", GAMES)
def test_no_output_or_error_of_a_campaign_depends_on_a_secret(rules, tmp_path):
    for seed in count():
        paths = [tmp_path / f"{seed}-{name}" / "campaign.combatlog" for name in "ab"]
        for path in paths:
            path.parent.mkdir()
        twins = play_twins(rules, seed, SECRET_KINDS, paths)
        if twins and twins.secret_count >= 5:
            break
    assert_equal_outputs(twins, collect_campaign_outputs, PLAYER)
    assert_equal_outputs(twins, collect_console_outputs, PLAYER)


def _return_first_argument(_, value, *__):
    return value


def _return_false(*_):
    return False


# Each row removes one redaction: (owner, attribute, replacement, ruleset, kind of secret).
REMOVED_REDACTIONS = {
    "hidden combatants": (Secrets, "is_hidden", _return_false, "scuffle", "hidden_combatant"),
    "hidden names in lists": (
        Visibility, "filter_names", _return_first_argument, "tracker", "hidden_combatant"
    ),
    "withheld events": (EventFilter, "_is_withheld", _return_false, "tracker", "history"),
    "field allow-list": (EventFilter, "_is_restricted", _return_false, "scuffle", "vague_stats"),
    "defence of an attack": (
        events.Attacked, "public_fields", events.Attacked.__struct_fields__, "sns", "vague_stats"
    ),
    "changed stat": (
        events.StatChanged, "public_fields", ("who", "stat", "value", "was", "cause"),
        "ibase", "vague_stats",
    ),
    "declarations": (Secrets, "is_declaration_secret", _return_false, "spherus", "declarations"),
    "hidden turn": (Redactor, "is_hidden_turn", _return_false, "tracker", "hidden_combatant"),
    "merged steps": (Redactor, "is_waiting_for_hidden", False, "spellchrome", "hidden_combatant"),
    "visible state": (
        visible_state, "remove_secrets", lambda state, *_: state, "sns", "hidden_combatant"
    ),
    "undone steps": (RedactedView, "iterate_log", FightView.iterate_log, "tracker", "history"),
    "past status": (RedactedView, "get_status", FightView.get_status, "tracker", "vague_stats"),
    "name resolution": (RedactedView, "_state", FightView._state, "tracker", "hidden_combatant"),
    "what-ifs": (FightHistory, "is_what_if", False, "tracker", "history"),
}  # fmt: skip


@pytest.mark.parametrize("redaction", REMOVED_REDACTIONS)
def test_the_property_fails_without_any_one_redaction(redaction, monkeypatch):
    owner, attribute, replacement, rules, secret_kind = REMOVED_REDACTIONS[redaction]
    monkeypatch.setattr(owner, attribute, replacement)
    with pytest.raises(LeakError):
        [verify_fight_outputs(rules, seed, secret_kind) for seed in range(30)]
