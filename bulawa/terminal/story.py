"""The log, told as one eye saw it."""

from collections.abc import Sequence

from attrs import Factory, define
from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from bulawa.terminal.display import joined
from bulawa.terminal.scene import Scene, tallied
from bulawa.terminal.voice import ARROW, Voice
from dsl import program as p
from dsl.types import NONE, NUMBER
from dsl.words import tr, tr_count
from interpreter import log
from interpreter.plan import is_piece

# Declining is not told: nobody learns whether a player had an answer.
WAYS_OUT = ("decline", "done")
_MOST_NAMES = 8
_LIST = "\0"


def is_way_out(program: p.Program, offer: int) -> bool:
    return program.offers[offer].rule is None and program.offers[offer].verb in WAYS_OUT


@define
class _Aside:
    """Events of one sort, told in one line. The items go at _LIST in the pattern."""

    seat: int
    pattern: str
    items: list[str] = Factory(list)
    is_dice: bool = False
    cause: str = ""


@define
class _Change:
    """One that `is_direct` is the mover's own, and came before all else that the move did."""

    seat: int
    what: str
    before: int
    after: int
    is_direct: bool
    cause: str


class Story:
    """Tells the events of one step after another. A phase is named only once something happens."""

    def __init__(self) -> None:
        self._phase: str | None = None
        self._phase_seat = NONE

    def told(self, scene: Scene, events: Sequence[log.Event]) -> list[RenderableType]:
        """`scene` is the position after the events."""
        lines: list[RenderableType] = []
        removed = [
            log.Glimpse(each.piece, each.card, each.source, NONE, each.eyes, each.watchers)
            for each in events
            if isinstance(each, log.Moved) and each.target == p.GONE
        ]
        voice = scene.voice.then(removed)
        passage = _Passage(scene, voice, _cause_before(scene, len(events)))
        for at, event in enumerate(events):
            if isinstance(event, log.Chose) and is_way_out(scene.program, event.move[0]):
                continue
            if isinstance(event, log.Chose | log.Said | log.Began):
                lines += self._headed(scene, passage.lines())
                is_new = isinstance(event, log.Began)
                passage = _Passage(scene, voice, "" if is_new else passage.cause)
            if isinstance(event, log.Began):
                self._phase = scene.program.rules[event.rule].name
                self._phase_seat = self._phase_seat if event.seat == NONE else event.seat
            else:
                passage.add(event, events[at + 1 :] if isinstance(event, log.Chose) else ())
        return lines + self._headed(scene, passage.lines())

    def _headed(self, scene: Scene, lines: list[RenderableType]) -> list[RenderableType]:
        if not lines or self._phase is None:
            return lines
        parts = [Text(scene.lexicon.word(self._phase, "phase").upper(), "dim")]
        parts += [] if self._phase_seat == NONE else [scene.voice.coloured(self._phase_seat)]
        self._phase, self._phase_seat = None, NONE
        return [joined(parts, " · "), *lines]


def _cause_before(scene: Scene, untold: int) -> str:
    """The card whose text had stopped for a decision, before the last `untold` events."""
    chain = scene.s.log
    while chain:
        event, chain = chain
        untold -= 1
        if untold < 0 and isinstance(event, log.Cited | log.Began):
            return _cause(scene, event.clause if isinstance(event, log.Cited) else NONE)
    return ""


def _cause(scene: Scene, clause: int) -> str:
    return "" if clause == NONE else scene.lexicon.origin(scene.program.clauses[clause])


class _Passage:
    """A move or a saying, and what follows from it. `cause` is the card whose text is at work."""

    def __init__(self, scene: Scene, voice: Voice, cause: str) -> None:
        self.cause = cause
        self.scene = scene
        self.program = scene.program
        self.voice = voice
        self.lead = Text()
        self.seat = NONE
        # The pieces that the move has named: where they go needs no line.
        self.named: set[int] = set()
        self.shown: set[int] = set()
        self.asides: dict[object, _Aside] = {}
        self.changes: dict[object, _Change] = {}

    def add(self, event: log.Event, following: Sequence[log.Event]) -> None:
        match event:
            case log.Chose():
                self._chose(event, following)
            case log.Cited():
                self.cause = _cause(self.scene, event.clause)
            case log.Said():
                message = self.program.messages[event.message]
                said = self.voice.then(event.pieces).message(message, event.arguments)
                self.lead = Text.assemble((self.voice.with_icons(said), "bold"))
            case log.Moved():
                self._moved(event)
            case log.Shown(glimpse=seen) if seen.eyes & self.voice.eye:
                if seen.piece not in self.shown:
                    aside = self._aside(seen.controller, tr("shows {cards}", cards=_LIST))
                    aside.items.append(self._piece(seen))
            case log.Shuffled():
                pile = self.voice.plan.piles[event.zone]
                self._aside(pile.seat, tr("shuffles {zones}", zones=_LIST)).items.append(
                    self.voice.zone(pile.zone)
                )
            case log.Chanced():
                of = self.program.chances[event.chance].type
                if not is_piece(of):
                    pattern = tr("rolled:") if of == NUMBER else tr("by lot: {lots}", lots=_LIST)
                    aside = self._aside(NONE, pattern)
                    aside.items.append(self.voice.value(of, event.value))
                    aside.is_dice = of == NUMBER
            case log.Changed():
                self._changed(event)

    def lines(self) -> list[RenderableType]:
        direct: list[str] = []
        others: dict[tuple[int, str], list[str]] = {}
        for each in self.changes.values():
            if each.before != each.after:
                told = f"{each.what} {each.before}{ARROW}{each.after}"
                key = each.seat, each.cause
                (direct if each.is_direct else others.setdefault(key, [])).append(told)
        lead, asides = self.lead, list(self.asides.values())
        if direct:
            lead = joined([lead, Text(f"({', '.join(direct)})", "dim")], "  ")
        if lead and asides and asides[0].is_dice and not asides[0].cause:
            lead = joined([lead, _dice(asides.pop(0))], "  ")
        lines = [self._cited(self._line(each), each.cause) for each in asides]
        lines += [
            self._cited(self._of(seat, ", ".join(told)), cause)
            for (seat, cause), told in others.items()
        ]
        return [_indented(lead, 2)] * bool(lead) + [_indented(line, 4) for line in lines]

    def _cited(self, line: Text, cause: str) -> Text:
        """A card is not named again under the move that names it."""
        note = "" if cause in self.lead.plain else f"({cause})"
        return joined([line, Text(note, "dim italic")], "  ")

    def _line(self, aside: _Aside) -> Text:
        if aside.is_dice:
            return joined([Text(aside.pattern, "dim"), _dice(aside)])
        listed = tallied(aside.items)
        if len(set(aside.items)) > _MOST_NAMES:
            listed = tr_count("{count} card", "{count} cards", len(aside.items))
        return self._of(aside.seat, aside.pattern.replace(_LIST, listed))

    def _of(self, seat: int, text: str) -> Text:
        """A player is not named again under their own move, if all that follows is theirs."""
        seats = {each.seat for each in self.asides.values()}
        seats |= {each.seat for each in self.changes.values()}
        if seat == NONE or seats <= {self.seat, NONE}:
            return Text(text, "dim")
        return Text.assemble(self.voice.coloured(seat), (f": {text}", "dim"))

    def _aside(self, seat: int, pattern: str) -> _Aside:
        first = _Aside(seat, pattern, cause=self.cause)
        return self.asides.setdefault((seat, pattern, self.cause), first)

    def _piece(self, glimpse: log.Glimpse) -> str:
        return self.voice.then([glimpse]).value(self.voice.plan.any_piece, glimpse.piece)

    def _chose(self, event: log.Chose, following: Sequence[log.Event]) -> None:
        offer, eye = self.program.offers[event.move[0]], self.voice.eye
        for each in following:
            if not isinstance(each, log.Shown):
                break
            if offer.open and each.glimpse.eyes & eye:
                self.shown.add(each.glimpse.piece)
        glimpses = [g._replace(eyes=eye) if g.piece in self.shown else g for g in event.pieces]
        arguments = self.voice.then(glimpses).arguments(event.move)
        deed = f": {self.voice.deed(offer.verb)} {ARROW.join(arguments)}".rstrip()
        self.lead, self.seat = (
            self._cited(self.voice.coloured(event.seat) + deed, self.cause),
            event.seat,
        )
        self.named = set() if offer.rule is None else {each.piece for each in glimpses}

    def _moved(self, event: log.Moved) -> None:
        voice = self.voice
        source, target = voice.plan.piles[event.source], voice.plan.piles[event.target]
        if event.piece in self.named and event.target != p.GONE:
            self.named.discard(event.piece)
            return
        if not event.watchers & voice.eye:
            return
        is_named = any(self.scene.s.card[each] == event.card for each in self.named)
        holder = target.piece if event.source == p.GONE else source.piece
        is_token = holder != NONE and event.card < len(self.program.kinds)
        if is_token and event.target == p.GONE and self.scene.s.zone[holder] == p.GONE:
            return
        if event.source == p.GONE and (is_token or (is_named and target.place == NONE)):
            return
        where = event.source if event.source != p.GONE else event.target
        glimpse = log.Glimpse(event.piece, event.card, where, NONE, event.eyes, event.watchers)
        seat = next((n for n in (target.seat, source.seat) if n != NONE), NONE)
        if seat == NONE and voice.plan.piles[where].sight == p.ALL_EYES:
            seat = self.scene.s.controller[event.piece]
        if event.target == p.GONE:
            self._aside(seat, tr("loses {cards}", cards=_LIST)).items.append(self._piece(glimpse))
        elif event.source == event.target:
            self._aside(seat, tr("turns down {cards}", cards=_LIST)).items.append(
                self._piece(glimpse)
            )
        elif source.is_deck and target.seat != NONE and not target.in_play and not target.is_deck:
            self._aside(seat, tr("draws {cards}", cards=_LIST)).items.append(voice.face(glimpse))
        elif target.piece != NONE:
            onto = voice.value(voice.plan.any_piece, target.piece)
            self._aside(seat, _LIST + ARROW + onto).items.append(voice.face(glimpse))
        elif place := voice.place(glimpse._replace(zone=event.target)):
            name = voice.face(glimpse) if event.source == p.GONE else self._piece(glimpse)
            self._aside(seat, _LIST).items.append(name + ARROW + place)
        else:
            self._aside(seat, _LIST + ARROW + voice.zone(target.zone)).items.append(
                voice.face(glimpse)
            )

    def _changed(self, event: log.Changed) -> None:
        variable = self.program.variables[event.variable]
        if not self.scene.screens.logs(variable):
            return
        what, seat = self.scene.lexicon.word(variable.name, "variable"), NONE
        if variable.holder is p.Holder.PLAYER:
            seat = event.holder
        elif variable.holder is p.Holder.PIECE:
            is_gone = self.scene.s.zone[event.holder] == p.GONE
            if is_gone or not event.pieces[0].eyes & self.voice.eye:
                return
            what, seat = f"{self._piece(event.pieces[0])}: {what}", event.pieces[0].controller
        elif variable.of:
            what = f"{self.voice.value(variable.of, event.holder)}: {what}"
        is_direct = seat == self.seat != NONE and not (self.asides or self.cause)
        first = _Change(seat, what, event.before, event.after, is_direct, self.cause)
        key = event.variable, event.holder, self.cause
        self.changes.setdefault(key, first).after = event.after


def _dice(aside: _Aside) -> Text:
    return joined(Text(f"[{each}]", "bold") for each in aside.items)


def _indented(line: Text, margin: int) -> RenderableType:
    return Padding(line, (0, 0, 0, margin))
