"""The one way to the screen. What authors wrote stays text, and piped output is plain."""

import os
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from bulawa.problems import harmless

WIDEST = 100
_NARROWEST = 40
_ERASE_SCROLLBACK = "\x1b[3J"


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
                markup=False,
                emoji=False,
                highlight=False,
            )
        )

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(self.console.width, WIDEST))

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


def aligned(rows: Sequence[Sequence[RenderableType]], margin: int = 2) -> Table:
    """Columns with no lines. Only the last one wraps, and an empty one takes no room."""
    used = [at for at in range(len(rows[0])) if any(row[at] for row in rows)] if rows else []
    table = Table.grid(padding=(0, 2, 0, 0))
    for at in used:
        is_last = at == used[-1]
        table.add_column(no_wrap=not is_last, max_width=None if is_last else 45, overflow="fold")
    for row in rows:
        table.add_row(*(row[at] for at in used))
    outer = Table.grid()
    outer.add_column(width=margin)
    outer.add_row("", table)
    return outer if margin else table
