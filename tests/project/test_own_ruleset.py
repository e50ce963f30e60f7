"""The ruleset in docs/own-ruleset.md works as a separately installed package."""

import os
import subprocess
import sys

from support.manual import save_files
from support.paths import DOCS_DIRECTORY, TESTS_DIRECTORY

PAGE = DOCS_DIRECTORY / "own-ruleset.md"


def test_the_sample_ruleset_installs_and_runs_the_pages_examples(tmp_path):
    save_files(PAGE.read_text("utf-8"), tmp_path)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", "site", "."], cwd=tmp_path, check=True)

    working_directory = tmp_path / "play"
    working_directory.mkdir()
    script = (
        "import sys; from pathlib import Path; from support.manual import run_examples\n"
        "run_examples(Path(sys.argv[1]).read_text('utf-8'), Path.cwd())"
    )
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), str(TESTS_DIRECTORY)])
    }
    process = subprocess.run(
        [sys.executable, "-c", script, PAGE], cwd=working_directory, env=env, capture_output=True
    )
    assert process.returncode == 0, process.stderr.decode()
    assert (working_directory / "campaign.combatlog").exists()
