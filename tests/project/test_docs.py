"""The examples in the docs are run, and the generated page is checked."""

import re

import pytest

from combatlog.cli import main
from support.manual import CODE_BLOCK, run_page
from support.paths import DOCS_DIRECTORY, PROJECT_DIRECTORY
from support.reference import render_command_reference

README = PROJECT_DIRECTORY / "README.md"
PAGES = [README, *sorted(DOCS_DIRECTORY.rglob("*.md"))]
RUNNABLE_PAGES = [
    page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))
]
# This page's blocks are the files of a package, which its own test installs.
RUNNABLE_PAGES.remove(DOCS_DIRECTORY / "own-ruleset.md")


def get_relative_path(page):
    return page.relative_to(PROJECT_DIRECTORY).as_posix()


@pytest.mark.parametrize("page", RUNNABLE_PAGES, ids=get_relative_path)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page.read_text("utf-8"), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=get_relative_path)
def test_every_relative_link_resolves_to_a_file(page):
    prose = CODE_BLOCK.sub("", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", re.sub("`[^`]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert [path for path in map(get_relative_path, PAGES[1:]) if f"({path})" not in readme] == []


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*/pytest.*$", README.read_text("utf-8"), re.MULTILINE)
    assert command in (PROJECT_DIRECTORY / ".ci" / "run").read_text("utf-8")


def test_the_command_reference_matches_the_help_output():
    hint = "run: cd tests && python -m support.reference"
    published = (DOCS_DIRECTORY / "commands.md").read_text("utf-8")
    assert published == render_command_reference(main), hint
