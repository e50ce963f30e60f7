"""Chart geometry, in the units of the SVG view box. `render_plot` in macros.html draws it."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import ClassVar

from msgspec import Struct

MAX_X_LABELS = 12
MAX_Y_INTERVALS = 5
MAX_LARGE_DOTS = 20
MAX_BAR_WIDTH = 56


_DIGIT_WIDTH, _LABEL_MARGIN = 9, 12
_BAR_FRACTION = 0.78


class Series[V](Struct, frozen=True):
    """`css_class` sets the colour. `tooltips` has one for each value, in a bar or line chart."""

    name: str
    css_class: str
    values: Sequence[V]
    tooltips: Sequence[str] = ()


class Marker(Struct, frozen=True):
    """A dot's centre, or the middle of a bar's top edge."""

    x: float
    y: float
    tooltip: str


class SeriesShape(Struct, frozen=True):
    css_class: str
    path: str = ""
    markers: Sequence[Marker] = ()


class Plot:
    """Axes and shapes. Ticks are (coordinate, value). Markers are bars if `bar_width` is set."""

    width: ClassVar[int] = 460
    height: ClassVar[int] = 220
    top: ClassVar[int] = 10
    bottom: ClassVar[int] = 194
    right: ClassVar[int] = 444

    def __init__(self, values: Iterable[float | None], x_limit: int) -> None:
        """The axes run from 0 to `x_limit`, and from 0 to a round number above `values`."""
        max_value = max([1, *filter(None, values)])
        interval = _find_round_interval(max_value / MAX_Y_INTERVALS)
        self._x_limit, self._y_limit = x_limit, ceil(max_value / interval) * interval
        self.left = _LABEL_MARGIN + _DIGIT_WIDTH * len(f"{self._y_limit:,}")
        self.y_ticks = [(self.scale_y(y), y) for y in range(0, self._y_limit + 1, interval)]
        self.x_ticks: list[tuple[float, int]] = []
        self.shapes: list[SeriesShape] = []
        self.bar_width = 0.0
        self.dot_radius = 3.5 if x_limit <= MAX_LARGE_DOTS else 2.0
        self.reference_y: float | None = None
        self.has_cursor = False

    def scale_x(self, x: float) -> float:
        return round(self.left + (self.right - self.left) * x / self._x_limit, 1)

    def scale_y(self, y: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * y / self._y_limit, 1)

    def set_x_labels(self, labels: Mapping[float, int]) -> None:
        """`labels` has consecutive numbers by x. If there are too many, keep the round ones."""
        interval = _find_round_interval(len(labels) / MAX_X_LABELS)
        self.x_ticks = [(self.scale_x(x), n) for x, n in labels.items() if n % interval == 0]

    def create_markers(self, series: Series[float | None]) -> list[Marker]:
        """Centre each value in its unit of x. None gets no marker."""
        points = enumerate(zip(series.values, series.tooltips, strict=True))
        return [
            Marker(self.scale_x(index + 0.5), self.scale_y(value), tooltip)
            for index, (value, tooltip) in points
            if value is not None
        ]


def create_bar_plot(
    labels: Sequence[int], series: Series[float | None], reference: float | None = None
) -> Plot:
    """Draw a horizontal line at the value `reference`."""
    plot = _create_category_plot(labels, [*series.values, reference])
    slot_width = (plot.right - plot.left) / len(labels)
    plot.bar_width = round(min(slot_width * _BAR_FRACTION, MAX_BAR_WIDTH), 1)
    plot.shapes.append(SeriesShape(series.css_class, markers=plot.create_markers(series)))
    plot.reference_y = None if reference is None else plot.scale_y(reference)
    return plot


def create_line_plot(labels: Sequence[int], all_series: Sequence[Series[float | None]]) -> Plot:
    """A line connects the values on either side of a None."""
    plot = _create_category_plot(labels, (y for series in all_series for y in series.values))
    for series in all_series:
        markers = plot.create_markers(series)
        path = "M" + "L".join(f"{marker.x} {marker.y}" for marker in markers) if markers else ""
        plot.shapes.append(SeriesShape(series.css_class, path, markers))
    return plot


def create_step_plot(
    x_limit: int, labels: Mapping[int, int], all_series: Sequence[Series[tuple[int, int | None]]]
) -> Plot:
    """Each (x, y) holds until the next one, or `x_limit`. A y of None interrupts the line."""
    plot = Plot((y for series in all_series for _, y in series.values), x_limit)
    plot.set_x_labels({float(x): label for x, label in labels.items()})
    plot.has_cursor = True
    for series in all_series:
        commands: list[str] = []
        is_drawing = False
        stops = [*(x for x, _ in series.values[1:]), x_limit]
        for (x, y), stop in zip(series.values, stops, strict=True):
            if y is not None:
                command = "V" if is_drawing else f"M{plot.scale_x(x)} "
                commands.append(f"{command}{plot.scale_y(y)}H{plot.scale_x(stop)}")
            is_drawing = y is not None
        plot.shapes.append(SeriesShape(series.css_class, "".join(commands)))
    return plot


def _create_category_plot(labels: Sequence[int], values: Iterable[float | None]) -> Plot:
    plot = Plot(values, len(labels))
    plot.set_x_labels({index + 0.5: label for index, label in enumerate(labels)})
    return plot


def _find_round_interval(minimum: float) -> int:
    """Return the first of 1, 2, 5, 10, 20, 50, ... that is at least `minimum`."""
    intervals = (digit * 10**power for power in range(40) for digit in (1, 2, 5))
    return next(interval for interval in intervals if interval >= minimum)
