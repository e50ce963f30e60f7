"""Replaces whole secret names in text."""

import re
from collections.abc import Collection

from ...common.name_matching import remove_accents
from .events import SOMEONE

_NAME_PARTS = re.compile(r"\d+|[^\d\s_-]+")
# Not \b, which finds no boundaries in scripts that are written without spaces.
_LETTER = r"[0-9A-Za-z\u00c0-\u024f\u0370-\u052f]"


class NameScrubber:
    """`public_names` are matched too, longest first, so that a hidden Dan leaves Dan Cole intact.

    A name that is part of a longer word, as in `shadow-bolt`, is not matched.
    """

    def __init__(
        self,
        secret_names: Collection[str],
        public_names: Collection[str],
        *,
        any_spelling: bool = False,
    ) -> None:
        self._pattern: re.Pattern[str] | None = None
        if not secret_names:
            return
        build_pattern = _build_spelling_pattern if any_spelling else re.escape
        alternatives = "|".join(
            f"({build_pattern(name)})" if name in secret_names else build_pattern(name)
            for name in sorted({*secret_names, *public_names}, key=lambda name: (-len(name), name))
        )
        self._pattern = re.compile(
            f"(?<!{_LETTER})(?<!{_LETTER}-)(?:{alternatives})s?(?!-?{_LETTER})",
            re.IGNORECASE if any_spelling else re.NOFLAG,
        )

    def scrub_text(self, text: str) -> str:
        if self._pattern is None:
            return text
        return self._pattern.sub(lambda match: SOMEONE if match.lastindex else match[0], text)


def _build_spelling_pattern(name: str) -> str:
    """Match what commands accept: `Goblin 1`, `goblin1` or `goblin-1`, with or without accents."""
    return "|".join(
        r"[\s_-]*".join(map(re.escape, _NAME_PARTS.findall(spelling) or [spelling]))
        for spelling in dict.fromkeys((name, remove_accents(name)))
    )
