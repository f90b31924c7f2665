"""The one way to the screen. What authors wrote stays text, and piped output is plain."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import frozen
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.text import Text

from bulawa.problems import harmless

WIDEST = 100
_NARROWEST = 40
_PIPED_HEIGHT = 50
_WIDEST_COLUMN = 52
_NARROWEST_TEXT = 24
_ERASE_SCROLLBACK = "\x1b[3J"


class Size(NamedTuple):
    width: int
    height: int


class Display:
    def __init__(self, console: Console) -> None:
        self.console = console

    @classmethod
    def standard(cls, *, stderr: bool = False) -> "Display":
        is_plain = bool(os.environ.get("NO_COLOR"))
        is_piped = not (sys.stderr if stderr else sys.stdout).isatty()
        return cls(
            Console(
                stderr=stderr,
                color_system=None if is_plain else "auto",
                width=WIDEST if is_piped else None,
                height=_PIPED_HEIGHT if is_piped else None,
                markup=False,
                emoji=False,
                highlight=False,
            )
        )

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(self.console.width, WIDEST))

    @property
    def size(self) -> Size:
        return Size(self.width, self.console.height)

    def show(self, *items: RenderableType) -> None:
        options = self.console.options.update(width=self.width)
        segments: list[Segment] = []
        for item in items:
            for line in self.console.render_lines(item, options, pad=False):
                segments += [Segment(harmless(each.text), each.style) for each in _trimmed(line)]
                segments.append(Segment.line())
        self.console.print(Segments(segments), end="", crop=False)

    def show_whole(self, text: Text) -> None:
        """Breaks no line, so that a command in it can be copied."""
        self.console.print(Text(harmless(text.plain)), soft_wrap=True)

    def ask(self, prompt: str, *, echo: bool = True) -> str:
        """Raises EOFError at the end of the input. What is piped in is shown as if typed."""
        self.console.print(Text(harmless(prompt), "bold"), end="", soft_wrap=True)
        if sys.stdin is None:
            raise EOFError
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        # PowerShell starts what it pipes with a byte-order mark.
        line = line.replace("\ufeff", "").replace("\0", "").strip()
        if not self.is_typed_at:
            self.show_whole(Text(line[: self.width] if echo else ""))
        return line

    @property
    def is_typed_at(self) -> bool:
        return sys.stdin is not None and sys.stdin.isatty()

    def wipe(self) -> None:
        """Leaves nothing to see, nor to scroll back to if the terminal allows that."""
        console = self.console
        if console.is_terminal and not console.is_dumb_terminal:
            console.clear()
            if not console.legacy_windows:
                console.file.write(_ERASE_SCROLLBACK)
        else:
            console.line(console.height)


def _trimmed(line: list[Segment]) -> list[Segment]:
    while line and not (line[-1].style and line[-1].style.bgcolor):
        last = line.pop()
        if last.text.strip():
            return [*line, Segment(last.text.rstrip(), last.style)]
    return line


def joined(parts: Iterable[Text | str], between: str = " ") -> Text:
    """The parts that are not empty."""
    texts = (Text(each) if isinstance(each, str) else each for each in parts)
    result = Text()
    for text in filter(None, texts):
        result.append(between if result else "", "dim")
        result.append_text(text)
    return result


def flowed(parts: Iterable[Text], width: int, between: str = " · ", margin: int = 2) -> list[Text]:
    """Lines that break only between parts. All but the first start after the margin."""
    lines: list[Text] = []
    for part in filter(None, parts):
        if lines and lines[-1].cell_len + len(between) + part.cell_len <= width:
            lines[-1] = joined([lines[-1], part], between)
        else:
            lines.append(Text(" " * margin if lines else "") + part)
    return lines


def aligned(rows: Sequence[Sequence[Text]], margin: int = 2, *, wraps: bool = True) -> Group:
    """Columns with no lines. A row's last cell takes the rest of the line, and widens no column."""
    filled = [list(row[: max(n + 1 for n, cell in enumerate(row) if cell)]) for row in rows]
    widths = [
        max((row[at].cell_len for row in filled if at + 1 < len(row)), default=0)
        for at in range(max(map(len, filled), default=0))
    ]
    lines = []
    for *cells, last in filled:
        start = Text(" " * margin)
        for cell, width in zip(cells, widths, strict=False):
            padding = max(0, min(width, _WIDEST_COLUMN) - cell.cell_len)
            start += cell + " " * (padding + 2) if width else ""
        lines.append(_Hanging(start, last, wraps))
    return Group(*lines)


@frozen
class _Hanging:
    """A text whose later lines start under its first, or near the margin if room is short."""

    start: Text
    text: Text
    wraps: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = options.max_width - self.start.cell_len
        if not self.wraps and room > 0:
            line = self.start + self.text
            line.truncate(options.max_width, overflow="ellipsis")
            yield line
        elif room < _NARROWEST_TEXT < self.text.cell_len or room <= 0:
            yield self.start
            yield Padding(self.text, (0, 0, 0, 6))
        else:
            for number, line in enumerate(self.text.wrap(console, room, overflow="fold")):
                line.rstrip()
                yield (Text(" " * self.start.cell_len) if number else self.start) + line
