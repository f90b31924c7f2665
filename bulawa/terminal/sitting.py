"""People at one keyboard: whose turn it is to look, and what they type."""

import time
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from bulawa import inside, records
from bulawa.errors import BulawaError
from bulawa.seating import HUMAN
from bulawa.shell import command_line
from bulawa.terminal import reading
from bulawa.terminal.commands import command_in, help_lines
from bulawa.terminal.display import Display
from bulawa.terminal.keeping import Keeper
from bulawa.terminal.match import STRONGEST, Match
from bulawa.terminal.menu import Menu, question
from bulawa.terminal.reasons import Reasons
from bulawa.terminal.scene import Scene, eye_of
from bulawa.terminal.story import is_way_out
from bulawa.terminal.table import Tabletop
from bulawa.terminal.typed import in_context, matching_moves, spelt_moves
from bulawa.terminal.workings import Workings
from dsl import program as p
from dsl.words import tr
from interpreter.state import RawMove

_LOG_LINES = 40
_LONGEST_LINE = 300


class Sitting:
    """`watcher` is the eye whose story is on the screen while no person has the keyboard."""

    def __init__(self, match: Match, display: Display, keeper: Keeper, watcher: int) -> None:
        self.match = match
        self.display = display
        self.keeper = keeper
        self.watcher = watcher
        self.takes_turns = match.seats.count(HUMAN) > 1 and _has_secrets(match)
        self.seated: int | None = None
        self._typed_ahead: str | None = None
        self._refused = ""
        self._thinking = 0.0

    def run(self) -> None:
        """Plays to the end. Raises EOFError or KeyboardInterrupt if a person stops before."""
        match = self.match
        while not match.now.is_stopped:
            seat = match.state.to_move
            assert seat is not None
            if match.seats[seat] == HUMAN:
                self._person(seat)
            else:
                self.tell()
                self._bot(match.seats[seat])

    def tell(self) -> None:
        eye = eye_of(self.seated) if self.takes_turns and self.seated is not None else self.watcher
        if eye in self.match.journals:
            self.display.show(*self.match.journals[eye].news())

    def leave(self) -> None:
        """Takes the last player's secrets off a shared screen."""
        if self.takes_turns and self.seated is not None:
            self.display.wipe()
            self.seated = None

    def _bot(self, name: str) -> None:
        match, started = self.match, time.monotonic()
        move = match.choice_of(name)
        if not self._has_no_answer():
            self._thinking = time.monotonic() - started
        elif HUMAN in match.seats and self.display.is_typed_at and _holds_secrets(match):
            # An instant refusal would tell that the bot holds no answer.
            time.sleep(min(self._thinking, 1))
        match.play(move)

    def _has_no_answer(self) -> bool:
        s = inside.position(self.match.state)
        return len(s.moves) == 1 and is_way_out(s.plan.program, s.moves[0][0])

    def _person(self, seat: int) -> None:
        match = self.match
        has_sat_down = self.takes_turns and self.seated != seat
        if has_sat_down:
            self._hand_over(seat)
        if not self._has_no_answer():
            self.tell()
            self._decide(match.scene(eye_of(seat)))
            return
        if has_sat_down:
            # The keyboard changes hands all the same, or the others would learn that it is so.
            self.tell()
            self._wait(tr("You have nothing to play now. Press Enter."))
        match.play(match.state.moves()[0])

    def _hand_over(self, seat: int) -> None:
        if self.seated is not None:
            self.display.wipe()
        self.seated = None
        player = self.match.scene(p.PUBLIC_EYE).voice.player(seat)
        self._wait(tr("Pass the keyboard to {player}, then press Enter.", player=player))
        self.seated = seat

    def _wait(self, prompt: str) -> None:
        """Piped input need not have a line for this."""
        if self._typed_ahead is None:
            line = self.display.ask(prompt + " ", echo=False)
            self._typed_ahead = line if line and not self.display.is_typed_at else None
        else:
            self.display.show(Text(prompt, "bold"))

    def _line(self, prompt: str) -> str:
        line, self._typed_ahead = self._typed_ahead, None
        if line is None:
            return self.display.ask(prompt)[:_LONGEST_LINE]
        self.display.show(Text(prompt + line))
        return line[:_LONGEST_LINE]

    def _decide(self, scene: Scene) -> None:
        """Ends when a move has been made or taken back."""
        assert scene.seat is not None
        menus, before = [Menu(scene, scene.s.moves)], self.match.now
        self._refused = ""
        self._draw(menus[-1], with_table=True)
        while self.match.now is before:
            line = self._line(f"{scene.voice.player(scene.seat)}> ")
            name, rest = command_in(line)
            if name and not spelt_moves(scene, line):
                self._obey(name, rest, menus)
            elif not line:
                self._draw(menus[-1])
            elif len(moves := self._meant(menus[-1], line)) == 1:
                self._play(moves[0])
            elif moves:
                menus.append(Menu(scene, moves))
                self._draw(menus[-1])

    def _play(self, move: RawMove) -> None:
        state = self.match.state
        self.match.play(state.moves()[inside.position(state).moves.index(move)], can_undo=True)
        if self.keeper.path:
            try:
                self.keeper.keep(self.match.now.record(self.match.seats))
            except BulawaError as error:
                self.display.show(Text(str(error), "yellow"))

    def _meant(self, menu: Menu, line: str) -> list[RawMove]:
        """The moves that a line picks. If there are none, says why."""
        number = line.rstrip(".")
        if number.isascii() and number.isdigit():
            if 0 < int(number) <= len(menu.options):
                return list(menu.options[int(number) - 1].moves)
            self.display.show(Text(tr("Type a number from 1 to {last}.", last=len(menu.options))))
            return []
        moves = matching_moves(menu, line)
        if not moves:
            self._refused = in_context(menu, line)
            self.display.show(Reasons(menu.scene).brief(self._refused))
        return moves

    def _draw(self, menu: Menu, *, with_table: bool = False) -> None:
        scene, marked = menu.scene, menu.marked()
        table = Tabletop(scene, self.match.seats, self.display.size)
        parts = table.drawn(marked)
        if with_table or marked:
            self.display.show(Text(), *parts)
            for eye, journal in self.match.journals.items():
                if eye == scene.eye or not self.takes_turns:
                    journal.drawn = self.match.state
        self.display.show(*question(scene), *menu.drawn(self.display.width, table.detailed))

    def _obey(self, name: str, rest: str, menus: list[Menu]) -> None:
        scene = menus[0].scene
        if name == "quit":
            raise EOFError
        if name == "back":
            del menus[max(1, len(menus) - 1) :]
        elif name == "more":
            menus[-1] = menus[-1].turned()
        if name in ("back", "more", "table"):
            self._draw(menus[-1], with_table=name == "table")
            return
        try:
            self.display.show(*self._answer(name, rest, menus[-1], scene))
        except BulawaError as error:
            self.display.show(Text(str(error)))

    def _answer(self, name: str, rest: str, menu: Menu, scene: Scene) -> list[RenderableType]:
        match = self.match
        if name == "why":
            typed = rest or self._refused
            legal = matching_moves(menu, typed) if typed else []
            if typed.isascii() and typed.isdigit() and 0 < int(typed) <= len(menu.options):
                legal = list(menu.options[int(typed) - 1].moves)
                typed = menu.label(menu.options[int(typed) - 1].start)
            return Reasons(scene).answer(typed, legal)
        if name == "explain":
            return Workings(scene).answer(rest)
        if name == "show":
            return reading.read(scene, rest)
        if name == "hint":
            move = scene.s.moves[match.state.moves().index(match.choice_of(STRONGEST))]
            return [Text(tr("A bot would play: {move}", move=menu.label(move)))]
        if name == "undo":
            # Going back to another's decline would show that they had a choice.
            refusal = match.undo(scene.seat if self.takes_turns else None)
            return [Text(refusal)] if refusal else []
        if name == "log":
            journal = match.journals[scene.eye if self.takes_turns else self.watcher]
            count = int(rest) if rest.isascii() and rest.isdigit() else _LOG_LINES
            return journal.lines[-count:] or [Text(tr("Nothing has happened yet."))]
        if name == "save" and rest:
            records.write(path := Path(rest.strip('"')), match.now.record(match.seats))
            return [saved(path)]
        if name == "save":
            return [saved(self.keeper.keep(match.now.record(match.seats)))]
        return help_lines()


def saved(path: Path) -> Text:
    command = command_line("play", "--resume", path)
    return Text(tr("The game is saved. To go on with it: {command}", command=command))


def _has_secrets(match: Match) -> bool:
    program = match.style.lexicon.program
    return any(zone.faces is p.Audience.OWNER for zone in program.zones) or any(
        (offer.rule is not None and not offer.open) for offer in program.offers
    )


def _holds_secrets(match: Match) -> bool:
    """Whether the player who is to move has a card that not everybody sees."""
    s = inside.position(match.state)
    return any(eyes >> s.to_move & 1 and not eyes & p.PUBLIC_EYE for eyes in s.sight)
