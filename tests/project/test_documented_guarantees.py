"""The tests that the docs cite as evidence exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["trust.md", "format.md"])
def test_each_cited_test_exists(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    citations = re.findall(r"`([\w/]+\.py) -k (\w+)`", text)
    assert citations
    for test_path, keyword in citations:
        source = (ROOT / "tests" / test_path).read_text("utf-8")
        assert re.search(rf"^def (?=test_)\w*{keyword}", source, re.MULTILINE), (test_path, keyword)
