"""Splits a typed line into words.

Unlike in a shell, an apostrophe inside a word, a backslash and `#3` are plain text, and so is
nearly everything in a note.
"""

import re
from collections.abc import Collection, Sequence

from ...common.errors import Refused

PROGRAM = "combatlog"

_QUOTED = r"""(?:"[^"]*"|\u201c[^\u201d]*\u201d|'.*?'(?!\w))"""
_WORD = re.compile(rf"""(?=\S)(?P<key>[^\s'"\u201c=]+=)?(?P<quoted>{_QUOTED}*)(?P<rest>\S*)""")
_OPTION = re.compile(r"--[a-z][\w-]*(=.*)?|-[cfh]")
_OPENING_QUOTES = ("'", '"', "\u201c")

type Token = re.Match[str]


def split_line(line: str, value_options: Collection[str] = ()) -> list[str]:
    """`value_options` are the options of a note that take a value.

    A comment is a line that starts with `#`, or what follows a `#` that stands alone.
    """
    if line.lstrip().startswith("#"):
        return []
    tokens = list(_WORD.finditer(line))
    if (start := _find_note_start(tokens, value_options)) is not None:
        return [*map(_unquote_token, tokens[:start]), *_split_note(tokens[start:], value_options)]
    end = next((index for index, token in enumerate(tokens) if token[0] == "#"), None)
    return list(map(_unquote_token, tokens[:end]))


def split_incomplete_line(line: str) -> tuple[list[str], str]:
    """Return the complete words, and the incomplete last word as it was typed."""
    tokens = list(_WORD.finditer(line))
    incomplete = tokens.pop()[0] if tokens and tokens[-1].end() == len(line) else ""
    return list(map(_unquote_token, tokens)), incomplete


def join_words(words: Sequence[str]) -> str:
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _unquote_token(token: Token) -> str:
    if token["rest"].startswith(_OPENING_QUOTES):
        message = f"the quote before {token['rest'][1:] or 'the end'} is never closed"
        raise Refused(message, "unclosed_quote")
    content = "".join(part[1:-1] for part in re.findall(_QUOTED, token["quoted"]))
    return f"{token['key'] or ''}{content}{token['rest']}"


def _find_note_start(tokens: Sequence[Token], value_options: Collection[str]) -> int | None:
    """Only options, the program's name and `amend STEP` can precede the command."""
    is_value = False
    for index, word in enumerate(token[0] for token in tokens):
        if word.lower() == "note" and not is_value:
            return index + 1
        if not (is_value or _OPTION.fullmatch(word) or word in (PROGRAM, "amend")):
            break
        is_value = not is_value and (word in value_options or word == "amend")
    return None


def _split_note(tokens: Sequence[Token], value_options: Collection[str]) -> list[str]:
    """Text in one pair of quotes loses them. Other text is kept as typed, quotes included."""
    options: list[str] = []
    text: list[Token] = []
    remaining = iter(tokens)
    for token in remaining:
        if not _OPTION.fullmatch(token[0]):
            text.append(token)
            continue
        options.append(token[0])
        if token[0] in value_options and (value := next(remaining, None)):
            options.append(_unquote_token(value))
    if len(text) == 1 and text[0][0] == text[0]["quoted"]:
        return [*options, "--", _unquote_token(text[0])]
    return [*options, "--", *(token[0] for token in text)]
