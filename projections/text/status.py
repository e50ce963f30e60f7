"""A status as terminal text."""

from collections.abc import Iterator, Mapping
from string import ascii_lowercase, ascii_uppercase, digits

from ...common.name_matching import format_list
from ...engine.inputs.question import format_question
from ...events.vocabulary import Square
from ..redaction.events import SOMETHING
from ..status import CombatantStatus, Status
from .lines import StyledLine, Tone, align_columns, draw_bar

MAX_MAP_SQUARES = 40

_BAR_WIDTH = 10
_MAP_SYMBOLS: str = ascii_uppercase + ascii_lowercase + digits
_TERRAIN_SYMBOLS = {"blocked": "#", "difficult": "~"}


def render_status(status: Status) -> Iterator[StyledLine]:
    title = f"{status.fight} ({status.rules}): {format_round(status)}, step {status.step}"
    yield StyledLine(title, "heading")
    combatants, symbols = sort_by_turn_order(status), _assign_map_symbols(status)
    rows = align_columns(_list_cells(status, combatant, symbols) for combatant in combatants)
    for combatant, row in zip(combatants, rows, strict=True):
        tone: Tone = "action" if combatant.name == status.turn else "plain"
        yield StyledLine(row, "detail" if combatant.defeated else tone, 1)
    yield from _render_map(status, symbols)
    yield from render_waiting_lines(status)


def sort_by_turn_order(status: Status) -> list[CombatantStatus]:
    """Combatants who are not in the order come last, in the order of joining."""
    indexes = {name: index for index, name in enumerate(status.order)}
    return sorted(
        status.combatants, key=lambda combatant: indexes.get(combatant.name, len(indexes))
    )


def format_round(status: Status) -> str:
    if not status.round:
        return "not begun"
    return f"round {status.round}" + (f", segment {status.segment}" if status.segment else "")


def format_hit_points(combatant: CombatantStatus) -> str:
    if combatant.hp is None:
        return combatant.health
    temporary = f" +{combatant.temp_hp}" if combatant.temp_hp else ""
    return f"{combatant.hp}/{combatant.max_hp}{temporary}"


def list_tags(combatant: CombatantStatus) -> list[str]:
    """Return the conditions with their expiry, and `hidden` if it applies."""
    ends = combatant.ends
    conditions = (
        f"{condition} (until round {ends[condition]})" if condition in ends else condition
        for condition in combatant.conditions
    )
    return [*conditions, *["hidden"] * combatant.hidden]


def format_waiting(status: Status, max_names: int | None = None) -> str:
    """Say which combatants the fight waits for, or return "". Above `max_names`, give a count."""
    if status.waiting:
        return f"Waiting for {format_question(status.waiting)}"
    if not (awaited := status.awaited):
        return ""
    is_counted = max_names is not None and len(awaited) > max_names
    names = f"{len(awaited)} combatants" if is_counted else format_list(awaited)
    return f"Waiting for {names} to {'act' if status.turn or status.segment else 'declare'}"


def render_waiting_line(status: Status) -> StyledLine:
    """Add to `format_waiting` the command that continues the fight."""
    if status.waiting:
        text = format_waiting(status)
    elif status.over:
        text = "Nothing is awaited: the fight is over"
    elif not status.round:
        text = "Waiting for `next` to begin" if status.combatants else "Waiting for `add`"
    else:
        text = f"{format_waiting(status)}, or `next`" if status.awaited else "Waiting for `next`"
    return StyledLine(text, "prompt")


def render_waiting_lines(status: Status) -> Iterator[StyledLine]:
    """List the open questions if there are several. The waiting line is always last."""
    if len(status.questions) > 1:
        yield StyledLine("Open questions", "heading")
        rows = align_columns(
            [question.id or "", format_question(question), _format_player(question.player)]
            for question in status.questions
        )
        yield from (StyledLine(row, depth=1) for row in rows)
    yield render_waiting_line(status)


def _format_player(player: str | None) -> str:
    return f"played by {player}" if player else ""


def _list_cells(
    status: Status, combatant: CombatantStatus, symbols: Mapping[str, str]
) -> list[str]:
    hp, max_hp, square = combatant.hp, combatant.max_hp, combatant.at
    intention = combatant.intention
    return [
        ">" if combatant.name == status.turn else "",
        "" if combatant.initiative is None else str(combatant.initiative),
        combatant.name,
        combatant.side,
        draw_bar(hp / max_hp, _BAR_WIDTH, has_track=True) if hp is not None and max_hp else "",
        format_hit_points(combatant),
        f"{symbols[combatant.name]} at {square[0]},{square[1]}" if square else "",
        ", ".join(f"{name} {value}" for name, value in combatant.figures.items()),
        _format_player(combatant.player),
        ", ".join(list_tags(combatant)),
        "has declared" if intention == SOMETHING else f"declared {intention}" if intention else "",
    ]


def _assign_map_symbols(status: Status) -> dict[str, str]:
    """Prefer a name's final digit, then its initial, then any unused symbol."""
    symbols: dict[str, str] = {}
    unused: dict[str, None] = dict.fromkeys(_MAP_SYMBOLS)
    for name in (combatant.name for combatant in status.combatants if combatant.at):
        candidates = (name[-1] if name[-1].isdigit() else "", name[0].upper(), *unused)
        symbols[name] = next((symbol for symbol in candidates if symbol in unused), "?")
        unused.pop(symbols[name], None)
    return symbols


def _render_map(status: Status, symbols: Mapping[str, str]) -> Iterator[StyledLine]:
    # On a shared square, an active combatant overwrites a defeated one.
    occupied = {
        combatant.at: "x" if combatant.defeated else symbols[combatant.name]
        for combatant in sorted(status.combatants, key=lambda combatant: not combatant.defeated)
        if combatant.at
    }
    if not occupied:
        return
    cells = {
        square: _TERRAIN_SYMBOLS[terrain_type]
        for terrain_type, squares in status.terrain.items()
        for square in squares
    } | occupied
    for squares in (cells, occupied):
        x_range, y_range = _compute_axis_range(squares, 0), _compute_axis_range(squares, 1)
        if max(len(x_range), len(y_range)) <= MAX_MAP_SQUARES:
            break
    else:
        yield StyledLine(f"(no map: they are over {MAX_MAP_SQUARES} squares apart)", "detail", 1)
        return
    width = max(len(str(edge)) for edge in (x_range[0], x_range[-1], y_range[0], y_range[-1])) + 1
    yield StyledLine(" " * width + "".join(str(x).rjust(width) for x in x_range), "detail", 1)
    for y in y_range:
        row = "".join(cells.get((x, y), ".").rjust(width) for x in x_range)
        yield StyledLine(str(y).rjust(width) + row, "plain", 1)


def _compute_axis_range(squares: Mapping[Square, str], axis: int) -> range:
    """Include a margin of one square."""
    coordinates = [square[axis] for square in squares]
    return range(min(coordinates) - 1, max(coordinates) + 2)
