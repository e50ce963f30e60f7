"""The benchmark runs and prints the documented rows. No test asserts on its timings."""

import re
import subprocess
import sys
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).parents[2]


def extract_row_labels(markdown):
    """Return the first cell of each table row, without the sizes that depend on `--events`."""
    cells = re.findall(r"^\| (.+?) \|", markdown, re.MULTILINE)
    return [re.sub(r"[\d,]+ steps", "N steps", cell) for cell in cells]


def test_minimal_run_prints_the_documented_rows():
    command = [sys.executable, "-m", "benchmarks", "--events=5000", "--repeats=1", "--seed=test"]
    output = subprocess.check_output(command, cwd=PROJECT_DIRECTORY, encoding="utf-8")
    page = (PROJECT_DIRECTORY / "docs/performance.md").read_text(encoding="utf-8")
    documented_labels = extract_row_labels(page.partition("## Ten times the events")[0])
    assert "load and fold fights, per event" in documented_labels
    assert extract_row_labels(output) == documented_labels
