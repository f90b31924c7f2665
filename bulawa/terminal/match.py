"""A game between people and bots: its moves, what each has been told, and what can be undone."""

from collections.abc import Iterable, Sequence

from attrs import Factory, define, frozen
from rich.console import RenderableType
from rich.text import Text

from bulawa import bots, inside
from bulawa.moves import Move
from bulawa.records.recording import Recording
from bulawa.state import State
from bulawa.terminal.board import is_grid
from bulawa.terminal.display import Size
from bulawa.terminal.scene import Scene, Style
from bulawa.terminal.story import Story
from bulawa.terminal.table import Tabletop
from dsl import limits
from dsl.program import Holder, Zone
from dsl.words import tr
from interpreter import log

STRONGEST = "mcts"


@define
class Journal:
    """All that one eye has been told. The first `read` lines have been on the screen."""

    story: Story = Factory(Story)
    lines: list[RenderableType] = Factory(list)
    read: int = 0
    # The position that was last drawn for this eye.
    drawn: State | None = None

    def news(self) -> list[RenderableType]:
        unread, self.read = self.lines[self.read :], len(self.lines)
        return unread


@frozen
class _Landmark:
    """Just before a person's move."""

    recording: Recording
    state: State
    told: dict[int, int]


class Match:
    """`eyes` are those for whom a journal is kept."""

    def __init__(
        self, start: Recording, seats: Sequence[str], eyes: Iterable[int], size: Size
    ) -> None:
        self.now = start
        self.seats = tuple(seats)
        self.size = size
        self.style = Style(inside.engine_for(start.game, start.players).program)
        self.journals = {eye: Journal() for eye in eyes}
        self._landmarks: list[_Landmark] = []
        self._told: State | None = None
        self.reach(start)

    @property
    def state(self) -> State:
        assert self.now.state
        return self.now.state

    def scene(self, eye: int) -> Scene:
        return Scene(self.state, self.style, eye)

    def reach(self, recording: Recording) -> None:
        """Goes on to a later point of the same game. It is told once chance has had its say."""
        self.now, state, before = recording, recording.state, self._told
        if state is None or (state.is_chance and not recording.is_stopped):
            return
        since = inside.position(before).log if before else None
        events = log.events(inside.position(state).log, since)
        self._told = state
        for eye, journal in self.journals.items():
            if before and before is not journal.drawn:
                journal.lines += self._last_look(before, state, eye)
            journal.lines += journal.story.told(Scene(state, self.style, eye), events)

    def _last_look(self, before: State, after: State, eye: int) -> list[RenderableType]:
        """Places that were swept clean while the eye was away, as they stood just before."""
        swept = [
            zone.place
            for zone in inside.engine(before).program.zones
            if zone.place and not is_grid(zone.place)
            if _has_pieces(before, zone) and not _has_pieces(after, zone)
        ]
        table = Tabletop(Scene(before, self.style, eye), self.seats, self.size)
        return [part for places in dict.fromkeys(swept) for part in table.area(places)]

    def play(self, move: Move, *, can_undo: bool = False) -> None:
        if can_undo:
            told = {eye: len(journal.lines) for eye, journal in self.journals.items()}
            self._landmarks.append(_Landmark(self.now, self.state, told))
        self.reach(self.now.after(move).settled())

    def choice_of(self, bot: str) -> Move:
        """A bot starts afresh at each decision, so undoing and resuming change nothing for it."""
        seed = self.now.seed * limits.DECISIONS + self.state.decisions
        return bots.bot(bot, seed).choose(self.state.copy())

    def undo(self, seat: int | None) -> str | None:
        """Goes back to before that seat's latest move, or any person's, or says why it cannot."""
        own = [at for at, each in enumerate(self._landmarks) if seat in (None, each.state.to_move)]
        if not own:
            return tr("There is no move to take back.")
        landmark = self._landmarks[own[-1]]
        if _has_learnt(landmark.state, self.state):
            return tr("That cannot be taken back: a card has been seen or chance has had its say.")
        del self._landmarks[own[-1] :]
        self.now, self._told = landmark.recording, landmark.state
        for eye, journal in self.journals.items():
            del journal.lines[landmark.told[eye] :]
            journal.read = min(journal.read, len(journal.lines))
            journal.lines.append(Text("  " + tr("A move was taken back."), "dim"))
        return None


def _has_pieces(state: State, zone: Zone) -> bool:
    holders = state.players if zone.holder is Holder.PLAYER else 1
    return any(inside.position(state).zones[zone.base : zone.base + holders * zone.stride])


def _has_learnt(before: State, after: State) -> bool:
    """Whether the player who was to move has since seen chance, or a face that was hidden."""
    s = inside.position(before)
    eye = 1 << s.to_move

    def is_new(piece: int, eyes: int) -> bool:
        return bool(eyes & eye) and piece < len(s.sight) and not s.sight[piece] & eye

    for event in log.events(inside.position(after).log, s.log):
        match event:
            case log.Chanced():
                return True
            case log.Moved() if event.source and is_new(event.piece, event.eyes):
                return True
            case log.Shown(glimpse=seen) | log.Handed(glimpse=seen) if is_new(
                seen.piece, seen.eyes
            ):
                return True
    return False
