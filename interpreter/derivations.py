"""How a value came about, from running the traced code."""

from collections.abc import Iterator, Sequence

from attrs import Factory, define, frozen

from dsl.code import Note
from interpreter.engine import Engine
from interpreter.state import RawMove, State


@frozen
class Applied:
    """A clause that took effect, its source (or NONE), and the value after it."""

    clause: int
    source: int
    value: int | None


@define
class Derivation:
    """One rule being worked out. `parts` are the rules that its base asked for. A collection has
    None for its values."""

    rule: int
    arguments: tuple[int, ...]
    base: int | None = None
    value: int | None = None
    parts: list["Derivation"] = Factory(list)
    applied: list[Applied] = Factory(list)
    in_base: bool = True

    def walk(self) -> Iterator["Derivation"]:
        yield self
        for part in self.parts:
            yield from part.walk()


@frozen
class Refused:
    """A move that failed a need, with its arguments as far as they were chosen."""

    need: int
    move: RawMove
    derivations: tuple[Derivation, ...]


class Recorder:
    """An observer. `asked` has every rule that was worked out other than as part of another."""

    def __init__(self) -> None:
        self.asked: list[Derivation] = []
        self.refused: list[Refused] = []
        self._open: list[Derivation] = []
        self._need_starts = 0

    def __call__(self, note: Note, index: int, arguments: tuple[int, ...]) -> None:
        value = int(arguments[-1]) if arguments else None
        if note is Note.ENTER:
            self._open.append(Derivation(index, arguments))
        elif note is Note.BASE:
            self._open[-1].base, self._open[-1].in_base = value, False
        elif note is Note.APPLY:
            applied = Applied(index, arguments[0], value if len(arguments) > 1 else None)
            self._open[-1].applied.append(applied)
        elif note is Note.LEAVE:
            done = self._open.pop()
            done.value = value
            if not self._open:
                self.asked.append(done)
            elif self._open[-1].in_base:
                self._open[-1].parts.append(done)
        elif note is Note.TRY:
            self._need_starts = len(self.asked)
        elif note is Note.REFUSE:
            self.refused.append(Refused(index, arguments, tuple(self.asked[self._need_starts :])))


def derive(engine: Engine, s: State, rule: int, arguments: Sequence[int], eye: int) -> Derivation:
    """Works out a rule of `Program.rules` that has a function, with what `eye` sees."""
    function = engine.program.rules[rule].function
    assert function is not None
    recorder = Recorder()
    value = engine.traced.evaluate(s, function, *arguments, eye=eye, observer=recorder)
    if recorder.asked:
        return recorder.asked[-1]
    plain = int(value) if isinstance(value, int) else None
    return Derivation(rule, tuple(arguments), plain, plain)
