"""Directories of the checkout."""

from pathlib import Path

TESTS_DIRECTORY = Path(__file__).parents[1]
PROJECT_DIRECTORY = TESTS_DIRECTORY.parent
DOCS_DIRECTORY = PROJECT_DIRECTORY / "docs"
