"""The words that a person may type besides a move. The English ones work in every language."""

from rich.console import RenderableType
from rich.text import Text

from bulawa.terminal.display import aligned
from dsl.diagnostics import fold
from dsl.words import tr

_ALIASES = {"?": "help", "0": "back", "exit": "quit", "rule": "show", "card": "show"}


def _commands() -> dict[str, tuple[str, str, str]]:
    """For each: its word, what may follow that, and what it does."""
    return {
        "why": (
            tr("why"),
            tr("[MOVE]"),
            tr("the rule that forbids a move, or the card that allows it"),
        ),
        "explain": (tr("explain"), tr("[RULE] [CARD]"), tr("how a value came about")),
        "show": (tr("show"), tr("NAME"), tr("read a card, a square, a zone, a rule or a clause")),
        "hint": (tr("hint"), "", tr("what a bot would play")),
        "undo": (tr("undo"), "", tr("take a move back, up to the last thing revealed")),
        "back": (tr("back"), "", tr("leave a move that is half picked (or type 0)")),
        "more": (tr("more"), "", tr("the rest of a long list of moves")),
        "table": (tr("table"), "", tr("draw the table again")),
        "log": (tr("log"), tr("[LINES]"), tr("what has happened so far")),
        "save": (tr("save"), tr("[FILE]"), tr("save the game and go on")),
        "quit": (tr("quit"), "", tr("save the game and stop")),
        "help": (tr("help"), "", tr("this list")),
    }


def command_in(line: str) -> tuple[str | None, str]:
    """The command that a line starts with, if any, and the rest of the line."""
    word, _, rest = line.partition(" ")
    commands = _commands()
    known = _ALIASES | {name: name for name in commands}
    known |= {fold(own): name for name, (own, _, _) in commands.items()}
    name = known.get(fold(word))
    if name and rest.strip() and not commands[name][1] and name != "help":
        return None, line
    return name, rest.strip()


def help_lines() -> list[RenderableType]:
    intro = tr(
        "Type a move's number, or some of its words. "
        "A move that ends in … asks for the rest in the next step."
    )
    rows = [
        [Text(f"{word} {rest}", "bold"), Text(does)] for word, rest, does in _commands().values()
    ]
    return [Text(intro), aligned(rows)]
