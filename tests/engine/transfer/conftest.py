"""Fixtures for exports."""

import pytest


@pytest.fixture
def export_to_file(run_cli, tmp_path):
    """Return a function that exports the campaign, and returns the file's path."""

    def export_campaign(options=""):
        run_cli(f"export {options}", file := tmp_path / "export.jsonl")
        return file

    return export_campaign
