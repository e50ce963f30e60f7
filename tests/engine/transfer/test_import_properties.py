"""For any input, an import either stores readable fights or is refused in one line."""

import io
import json
from functools import cache
from hashlib import sha256

from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog import Campaign, CombatlogError
from combatlog.engine.transfer.exporter import export_fights
from combatlog.engine.transfer.importer import import_fights
from combatlog.projections.audit_report import run_audit
from combatlog.projections.text.lines import escape_control_characters
from support.fights import play_automatic_step
from support.internals import get_store
from support.spherus import ALLEY

seeded_settings = settings(derandomize=True, database=None, deadline=None, max_examples=250)

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=3,
) | st.sampled_from([0, 1, -1, 2, "", "undo", "redo", "next", "amend", "left", "1d6", 10**30])


@cache
def create_valid_export():
    fight, file = Campaign().new_fight("alley", "spherus", ALLEY, seed="0"), io.BytesIO()
    # Amending a note runs the later steps again, and cannot make the rules ask anything new.
    note = fight.note("at first")
    while fight.step < 10 and not fight.state.over:
        play_automatic_step(fight)
    fight.undo()
    fight.amend(note.step, fight.instead.note("instead"))
    export_fights(get_store(fight), file, fight.fork("what if", at=3).name)
    return file.getvalue()


def iterate_keys(value):
    """Yield each container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from iterate_keys(value[key])


def encode_with_valid_hashes(lines):
    step_hash, text = b"", ""
    for line in lines:
        step_hash = sha256(step_hash + json.dumps(line["body"]).encode()).digest()
        text += json.dumps(line | {"hash": step_hash.hex()}) + "\n"
    return text.encode()


def assert_imported_or_refused(text):
    campaign, refusal = Campaign(), None
    try:
        import_fights(get_store(campaign), io.BytesIO(text))
    except CombatlogError as error:
        refusal = escape_control_characters(str(error))
    if refusal:
        assert len(refusal) < 1_000
        assert campaign.fights() == []
    else:
        assert [fight.problem for fight in campaign.fights()] in ([None], [None, None])
        assert "hash" not in {finding.kind for finding in run_audit(get_store(campaign)).findings}


@seeded_settings
@given(st.binary(max_size=60) | VALUES.map(lambda value: json.dumps(value).encode()))
def test_any_bytes_are_refused_in_one_line(text):
    assert_imported_or_refused(text)


@seeded_settings
@given(st.integers(0, 10**6), st.integers(0, 40), st.binary(max_size=4))
def test_an_export_with_any_bytes_spliced_in_is_imported_or_refused(
    position, removed_count, inserted
):
    offset = position % len(create_valid_export())
    assert_imported_or_refused(
        create_valid_export()[:offset] + inserted + create_valid_export()[offset + removed_count :]
    )


@seeded_settings
@given(st.randoms(use_true_random=True), VALUES, st.booleans())
def test_any_forged_value_with_valid_hashes_is_imported_or_refused(generator, value, remove):
    lines = [json.loads(line) for line in create_valid_export().splitlines()]
    container, key = generator.choice(list(iterate_keys(generator.choice(lines)["body"])))
    if remove:
        del container[key]
    else:
        container[key] = value
    assert_imported_or_refused(encode_with_valid_hashes(lines))
