import pytest

from combatlog.engine.parsing.roster import load_rosters, parse_rosters
from combatlog.rulesets.registry import load_ruleset


@pytest.fixture
def read_entrants(tmp_path):
    """Return a function that writes text or bytes to a roster file, and parses it."""

    def parse_content(content, file_name="party.csv", rules="tracker"):
        path = tmp_path / file_name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return parse_rosters(load_ruleset(rules), load_rosters(path), {}).entrants

    return parse_content
