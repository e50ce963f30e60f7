"""Export and import in a process that is terminated, or has a closed standard stream."""

import os
import signal
import subprocess
import sys

import pytest

SIGNAL_DURING_EXPORT = """
import os, signal, sys
from combatlog.__main__ import run

signal_number = int(sys.argv.pop())
signal.signal(signal_number, signal.SIG_DFL)
os.fsync = lambda descriptor: signal.raise_signal(signal_number)
run()
"""


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_export_removes_its_temporary_file(
    campaign_path, run_second_cli, signal_number
):
    (output_file := run_second_cli.directory / "backup.jsonl").write_text("earlier")
    arguments = ["-c", campaign_path, "export", output_file, str(signal_number.value)]
    result = subprocess.run([sys.executable, "-c", SIGNAL_DURING_EXPORT, *arguments], check=False)
    assert result.returncode == -signal_number
    assert [file.read_text() for file in run_second_cli.directory.iterdir()] == ["earlier"]


def test_an_export_restores_the_signal_handler(campaign, cave, tmp_path):
    expected = signal.getsignal(signal.SIGTERM)
    campaign.export(tmp_path / "out")
    assert signal.getsignal(signal.SIGTERM) == expected


@pytest.mark.parametrize(("command", "descriptor"), [("export", 1), ("import", 0)])
def test_a_closed_standard_stream_is_a_one_line_error(campaign_path, command, descriptor):
    result = subprocess.run(
        [sys.executable, "-m", "combatlog", "-c", campaign_path, command, "-"],
        preexec_fn=lambda: os.close(descriptor),
        stderr=subprocess.PIPE,
        text=True,
        check=False,
    )
    [message] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "is closed" in message
