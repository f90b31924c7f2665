"""The moves of a decision, picked in steps so that no list is long."""

import re
from collections.abc import Sequence

from attrs import frozen
from rich.console import RenderableType
from rich.text import Text

from bulawa.terminal.board import is_grid
from bulawa.terminal.display import aligned, joined
from bulawa.terminal.scene import Scene
from bulawa.terminal.voice import ARROW
from dsl.diagnostics import fold
from dsl.types import NONE, Type, Values, definite
from dsl.words import tr
from interpreter.plan import is_piece
from interpreter.state import RawMove

_LISTED_WHOLE = 9
_COMFORTABLE = 16
_PAGE = 40
_SHORTEST_START = 3


@frozen
class Option:
    """A line of a menu. It stands for `moves`, which all start with `start`."""

    label: str
    start: RawMove
    moves: tuple[RawMove, ...]


def tokens(text: str) -> list[str]:
    return re.findall(r"[\w♣♦♥♠]+", fold(text).replace("_", " "))


def best_matches(typed: str, texts: Sequence[Sequence[str]]) -> list[int]:
    """The positions of the entries that have all the typed words in one of their texts, in order.

    A whole text comes before whole words, and those before the starts of words.
    """
    words = tokens(typed)
    spelt = [[tokens(text) for text in entry] for entry in texts]

    def has(label: Sequence[str], *, starts: bool) -> bool:
        rest = iter(label)
        return all(
            any(each == word or (starts and _starts(each, word)) for each in rest) for word in words
        )

    for test in (
        lambda label: label == words,
        lambda label: has(label, starts=False),
        lambda label: has(label, starts=True),
    ):
        if words and (found := [n for n, entry in enumerate(spelt) if any(map(test, entry))]):
            return found
    return []


def _starts(whole: str, word: str) -> bool:
    # "a1" is not short for "a10".
    return len(word) >= _SHORTEST_START and word.isalpha() and whole.startswith(word)


class Menu:
    """Offers `moves`, which are the legal ones or some of them. `first` is where a page starts."""

    def __init__(self, scene: Scene, moves: Sequence[RawMove], first: int = 0) -> None:
        self.scene = scene
        verbs = list(dict.fromkeys(move[0] for move in moves))
        self.moves = tuple(sorted(moves, key=lambda move: (verbs.index(move[0]), self._rank(move))))
        self.first = first
        offers = scene.program.offers
        pieces = [
            value
            for move in scene.s.moves
            for parameter, value in zip(offers[move[0]].parameters, move[1:], strict=True)
            if is_piece(parameter.type) and value != NONE
        ]
        self.names = scene.voice.pieces(list(dict.fromkeys(pieces)))
        self.is_whole = len(self.moves) == len(scene.s.moves)
        self.chosen = () if self.is_whole else _common_start(self.moves)
        self.options = [self._option(group) for group in self._groups()]

    @property
    def page(self) -> list[Option]:
        return self.options[self.first : self.first + _PAGE]

    def turned(self) -> "Menu":
        """The next page, or the first after the last."""
        first = self.first + _PAGE
        return Menu(self.scene, self.moves, first if first < len(self.options) else 0)

    def label(self, move: RawMove) -> str:
        return self.scene.voice.move(move, self.names)

    def _rank(self, move: RawMove) -> list[tuple[int, int]]:
        """Cards come in the order in which the table shows them."""
        scene = self.scene
        pairs = zip(scene.program.offers[move[0]].parameters, move[1:], strict=True)
        return [
            (scene.s.zone[value], scene.card(value) or 0)
            if is_piece(parameter.type) and value != NONE
            else (value, 0)
            for parameter, value in pairs
        ]

    def _groups(self) -> list[list[RawMove]]:
        if len(self.moves) <= _LISTED_WHOLE and self.is_whole:
            return [[move] for move in self.moves]
        verbs = _grouped(self.moves, 1)
        steps = [_grouped(each, len(_common_start(each)) + 1) for each in verbs]
        if len(verbs) == 1:
            return steps[0]
        # Verbs are opened up, the smallest first, while the list stays easy to take in.
        opened, count = set(), len(verbs)
        for at in sorted(range(len(verbs)), key=lambda n: len(steps[n])):
            count += len(steps[at]) - 1
            if count <= _COMFORTABLE:
                opened.add(at)
        return [
            group
            for at, whole in enumerate(verbs)
            for group in (steps[at] if at in opened else [whole])
        ]

    def _option(self, moves: list[RawMove]) -> Option:
        start, voice = _common_start(moves), self.scene.voice
        label = self.label(start)
        if self.chosen:
            skipped = len(voice.arguments(self.chosen))
            label = ARROW.join(voice.arguments(start, self.names)[skipped:]) or label
        return Option(label + (" …" if len(moves) > 1 else ""), start, tuple(moves))

    def marked(self) -> set[str]:
        """The squares of a grid that are being picked from: empty ones, or those of targets."""
        scene, found = self.scene, set()
        for option in self.options:
            of, value = self._picked(option)
            if isinstance(of, Values) and is_grid(of):
                found.add(of.names[value])
            elif is_piece(of) and self.chosen:
                found.add(scene.voice.place(scene.s.glimpse(value)) or "")
        return found - {""}

    def drawn(self, width: int, detailed: set[int]) -> list[RenderableType]:
        """`detailed` are the pieces whose text is on the table already."""
        digits = len(str(self.first + len(self.page)))
        entries = [
            Text.assemble((f"{number:>{digits}}", "bold"), " ", option.label)
            for number, option in enumerate(self.page, self.first + 1)
        ]
        details, detailed = [], set(detailed)
        for option in self.page:
            details.append(self._details(option, detailed))
            detailed.add(self._piece(option))
        lines: list[RenderableType] = []
        if self.chosen:
            offer = self.scene.program.offers[self.chosen[0]]
            wanted = offer.parameters[max(len(self.chosen) - 1, offer.given)].name
            heading = f"{self.label(self.chosen)}{ARROW}{self.scene.voice.term(wanted)}?"
            lines.append(Text(heading, "bold"))
        if any(any(each) for each in details):
            rows = [[entry, *more] for entry, more in zip(entries, details, strict=True)]
            # Beside a board, lines are scarce; `show` gives a text that is cut short.
            lines.append(aligned(rows, wraps=not self._is_on_a_board()))
        else:
            lines += _in_columns(entries, width)
        notes = [] if self.is_whole else [tr("0 goes back")]
        if len(self.options) > _PAGE:
            notes.append(tr("there are {count}: type more to see others", count=len(self.options)))
        return [*lines, *([Text("  " + " · ".join(notes), "dim")] if notes else [])]

    def _details(self, option: Option, detailed: set[int]) -> list[Text]:
        """The numbers and text of the card that an option names, unless they are in view."""
        piece = self._piece(option)
        if piece == NONE:
            return []
        has_namesake = self.names[piece] != self.scene.voice.value(
            self.scene.s.plan.any_piece, piece
        )
        return self.scene.row(piece)[1:] if has_namesake or piece not in detailed else []

    def _is_on_a_board(self) -> bool:
        scene = self.scene
        pieces = (each for each in map(self._piece, self.page) if each != NONE)
        return any(scene.voice.place(scene.s.glimpse(each)) for each in pieces)

    def _piece(self, option: Option) -> int:
        of, value = self._picked(option)
        return value if is_piece(of) else NONE

    def _picked(self, option: Option) -> tuple[Type | None, int]:
        """The first thing that an option adds to what is chosen already."""
        offer = self.scene.program.offers[option.start[0]]
        at = max(len(self.chosen) - 1, offer.given)
        if at + 1 >= len(option.start) or option.start[at + 1] == NONE:
            return None, NONE
        return definite(offer.parameters[at].type), option.start[at + 1]


def _common_start(moves: Sequence[RawMove]) -> RawMove:
    length = 0
    for column in zip(*moves, strict=False):
        if len(set(column)) > 1:
            break
        length += 1
    return moves[0][:length]


def _grouped(moves: Sequence[RawMove], length: int) -> list[list[RawMove]]:
    groups: dict[RawMove, list[RawMove]] = {}
    for move in moves:
        groups.setdefault(move[:length], []).append(move)
    return list(groups.values())


def _in_columns(entries: list[Text], width: int) -> list[Text]:
    """Numbered downwards, in as few lines as will do."""
    for height in range(1, len(entries) + 1):
        columns = [entries[at : at + height] for at in range(0, len(entries), height)]
        widths = [max(each.cell_len for each in column) + 3 for column in columns]
        if sum(widths) <= width:
            break
    for column, room in zip(columns, widths, strict=True):
        for entry in column:
            entry.truncate(room, pad=True)
    return [
        joined(["  ", *(column[row] for column in columns if row < len(column))], "")
        for row in range(height)
    ]


def question(scene: Scene) -> list[RenderableType]:
    """For a bare "choose" or "accept": the card or the step that asks."""
    program, lexicon = scene.program, scene.lexicon
    offer = program.offers[scene.s.moves[0][0]]
    if offer.rule is not None:
        return []
    within = program.sites[scene.s.awaited].within
    wanted = [Text(f"{lexicon.word(each.name)}?", "bold") for each in offer.parameters]
    for index, card in enumerate(program.cards):
        if within == f'"{card.name}"':
            name = Text(lexicon.card_name(index) + ":", "bold")
            text = scene.voice.with_icons(lexicon.wording(index, "text") or "")
            return [joined([name, Text(text, "italic"), *wanted])]
    for rule in program.rules:
        if within == rule.name:
            sense = lexicon.sense(rule.sense, rule.name) or ""
            name = Text(lexicon.word(rule.name, rule.sort) + ":", "bold")
            return [joined([name, Text(sense, "italic"), *wanted])]
    return list(wanted)
