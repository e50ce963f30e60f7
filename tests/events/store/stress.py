"""Stress tests with killed and concurrent writers. To run them at full size:

PYTHONPATH=tests python tests/events/store/stress.py
"""

import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from combatlog import Campaign
from combatlog.events.store.event_store import EventStore
from combatlog.projections.audit_report import run_audit
from support.paths import TESTS_DIRECTORY

WRITER_SCRIPT = Path(__file__).with_name("writer.py")
ROSTER = {
    "combatant": [
        {"name": "Ash", "side": "heroes", "hp": 30, "initiative": 2, "dice": "table"},
        {"name": "Ogre", "side": "monsters", "hp": 50, "initiative": 1},
    ]
}


def kill_writers(path, kill_count):
    """Return the number of acknowledged steps, and of kills during a write."""
    generator, acknowledged, mid_write_count = random.Random(6), [], 0
    with Campaign(path) as campaign:
        campaign.new_fight("first", "tracker")
    for index in range(kill_count):
        with _start_writer("kill", path, index) as writer:
            try:
                assert writer.stdout.readline() == "ready\n"
                time.sleep(generator.uniform(0, 0.08))
                assert writer.poll() is None
            finally:
                writer.kill()
            acknowledged += (new_lines := writer.stdout.read().splitlines())
        mid_write_count += Path(f"{path}-journal").exists()
        # After every other kill, the next writer has to recover the file.
        if index % 2:
            with closing(EventStore(path)) as store:
                fight_ids = {int(line.split()[0]) for line in new_lines}
                assert set(new_lines) <= set(_format_stored_steps(store, fight_ids))
                assert run_audit(store, store.find_fight().name).findings == []
    with closing(EventStore(path)) as store:
        stored_lines = _format_stored_steps(store, [fight.id for fight in store.list_fights()])
        assert set(acknowledged) <= set(stored_lines)
        assert len(stored_lines) - 1 - len(acknowledged) <= kill_count
        assert run_audit(store).findings == []
    return len(acknowledged), mid_write_count


def race_writers(path, writer_count, step_count):
    """Return the number of acknowledged steps, and of changes of writer between two steps."""
    with Campaign(path) as campaign:
        campaign.new_fight("race", "tracker", ROSTER)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(_start_writer("race", path, index, step_count))
            for index in range(writer_count)
        ]
        for writer in writers:
            stack.callback(writer.kill)
            assert writer.stdout.readline() == "ready\n"
        for writer in writers:
            writer.stdin.close()
        acknowledged = [
            (line, writer.pid) for writer in writers for line in writer.stdout.read().splitlines()
        ]
        assert [writer.wait() for writer in writers] == [0] * writer_count
    acknowledged.sort(key=lambda pair: int(pair[0].split()[1]))
    with closing(EventStore(path)) as store:
        assert [line for line, _ in acknowledged] == _format_stored_steps(store, [1])[1:]
        assert run_audit(store).findings == []
    return len(acknowledged), sum(left[1] != right[1] for left, right in pairwise(acknowledged))


def _start_writer(mode, *arguments):
    return subprocess.Popen(
        [sys.executable, WRITER_SCRIPT, mode, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(TESTS_DIRECTORY)},
    )


def _format_stored_steps(store, fight_ids):
    return [
        f"{fight_id} {step} {sha256(body).hexdigest()}"
        for fight_id in fight_ids
        for step, body in enumerate(store.read_bodies(fight_id), 1)
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        total, change_count = race_writers(Path(directory, "race"), writer_count=8, step_count=500)
        print(f"8 writers: {total:,} steps, each stored once; {change_count:,} changes of writer")
        total, mid_write_count = kill_writers(Path(directory, "kills"), kill_count=1_000)
        print(f"1,000 kills, {mid_write_count:,} in a write: {total:,} acknowledged steps stored")
