"""Registers the third-party ruleset Scuffle through its entry point, without pip."""

import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from combatlog.rulesets.registry import ENTRY_POINT_GROUP, load_ruleset


@contextmanager
def install_scuffle():
    """Make the ruleset `scuffle` available in this process until the context exits."""
    with TemporaryDirectory() as site_directory:
        metadata_directory = Path(site_directory, "scuffle-1.0.dist-info")
        metadata_directory.mkdir()
        (metadata_directory / "METADATA").write_text("Name: scuffle\nVersion: 1.0\n")
        (metadata_directory / "entry_points.txt").write_text(
            f"[{ENTRY_POINT_GROUP}]\nscuffle = support.scuffle:RULESET\n"
        )
        sys.path.append(site_directory)
        try:
            yield
        finally:
            sys.path.remove(site_directory)
            load_ruleset.cache_clear()
