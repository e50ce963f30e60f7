"""The wheel has every source and data file_name, and runs without the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support.paths import PROJECT_DIRECTORY

PACKAGE_DIRECTORIES = ["api", "common", "console", "engine", "events", "projections", "rulesets"]
TOP_LEVEL_FILES = ["__init__.py", "__main__.py", "cli.py", "py.typed"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from an sdist, in a directory whose name is not a Python identifier."""
    source_directory = tmp_path_factory.mktemp("build") / "combat-log"
    for directory in PACKAGE_DIRECTORIES:
        shutil.copytree(
            PROJECT_DIRECTORY / directory,
            source_directory / directory,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    for file_name in (*TOP_LEVEL_FILES, "pyproject.toml", "README.md"):
        shutil.copy(PROJECT_DIRECTORY / file_name, source_directory)
    subprocess.run(
        [sys.executable, "-m", "build", "-n"], cwd=source_directory, check=True, capture_output=True
    )
    [wheel_path] = (source_directory / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel_path) as archive:
        yield archive


def test_the_wheel_has_every_source_and_data_file_and_runs_the_demo(wheel, tmp_path):
    paths = [
        path
        for directory in PACKAGE_DIRECTORIES
        for path in (PROJECT_DIRECTORY / directory).rglob("*")
    ]
    package_files = [
        path.relative_to(PROJECT_DIRECTORY).as_posix() for path in paths if path.is_file()
    ]
    expected = {
        f"combatlog/{name}"
        for name in (*TOP_LEVEL_FILES, *package_files)
        if "__pycache__" not in name
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected

    wheel.extractall(tmp_path / "site")
    script = "import combatlog.cli as cli; print(cli.__file__); cli.main(['demo'])"
    env = {key: value for key, value in os.environ.items() if key != "COMBATLOG_CAMPAIGN"}
    env["PYTHONPATH"] = str(tmp_path / "site")
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env)
    assert output.startswith(os.fsencode(tmp_path / "site"))
    assert (tmp_path / "demo.combatlog").exists()
