"""Makes a reading into statements, each with the place of the words that it came from.

A phrase's own names get a number, so that they clash with no other's. A choice that a value needs
("a chosen card") is made just before the nearest statement that happens at one moment.
"""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from dsl import ast
from dsl.diagnostics import Span, mistake
from dsl.text import clauses
from dsl.text.misreadings import Misreading, OutOfReach, TooMuch
from dsl.text.phrases import KEYWORD, Role
from dsl.text.readings import JOINED, Reading
from dsl.trees import count
from dsl.words import tr

Place = Callable[[int, int], Span]

# The nodes that one text may become: a usual card has under a hundred.
_LARGEST = 20_000


@frozen
class _Use:
    """A slot, and what it is used about."""

    reading: Reading
    subjects: tuple["Meaning", ...] = ()


Meaning = _Use | ast.Expr


@frozen
class _Frame:
    """One use of a phrase: what its slots and subjects stand for, and its names' new spellings."""

    reading: Reading
    given: dict[str, Meaning]
    renamed: dict[str, str]
    span: Span


def expand(reading: Reading, text: str, place: Place) -> tuple[ast.Node, ...]:
    expander = _Expander(place, len(text))
    lines = expander.lines(reading, (), at_once=False)
    if expander.choices:
        chosen = expander.chosen[-1]
        words = text[chosen.start : chosen.end]
        message = tr('nothing says when "{words}" is chosen', words=words)
        hint = tr("start with a moment, or speak of all such pieces")
        raise Misreading("never-acts", message, chosen.start, chosen.end, hint)
    if lost := clauses.out_of_reach(lines, expander.local_names, set()):
        pronoun = expander.pronouns.get(lost.text, reading)
        raise OutOfReach(text, pronoun.start, pronoun.end)
    return tuple(map(clauses.pinned, lines))


class _Expander:
    def __init__(self, place: Place, length: int) -> None:
        self.place = place
        self.length = length
        self.size = 0
        self.numbers: dict[int, int] = {}
        self.local_names: set[str] = set()
        self.frames: dict[int, _Frame] = {}
        self.pronouns: dict[str, Reading] = {}
        # The choices that wait for a statement to stand before, and all that have been made.
        self.choices: list[ast.Node] = []
        self.chosen: list[Reading] = []

    def _grow(self, nodes: int) -> None:
        self.size += nodes
        if self.size > _LARGEST:
            raise TooMuch(0, self.length)

    def _frame(self, reading: Reading, subjects: Sequence[Meaning]) -> _Frame:
        self._grow(1)
        phrase = reading.phrase
        if len(subjects) != len(phrase.about):
            message = tr("this phrase is used about more or fewer things than it names")
            raise mistake("phrase", message, phrase.span)
        given: dict[str, Meaning] = dict(zip(phrase.about, subjects, strict=True))
        given |= zip((slot.name for slot in phrase.slots), map(_Use, reading.children), strict=True)
        renamed = {}
        if phrase.local_names:
            number = self.numbers.setdefault(id(reading), len(self.numbers) + 1)
            renamed = {name: f"{name}_{number}" for name in phrase.local_names}
            self.local_names.update(renamed.values())
        frame = _Frame(reading, given, renamed, self.place(reading.start, reading.end))
        self.frames[id(reading)] = frame
        return frame

    def lines(
        self, reading: Reading, subjects: Sequence[Meaning], *, at_once: bool
    ) -> list[ast.Node]:
        if reading.phrase is JOINED:
            parts = [self.lines(each, subjects, at_once=at_once) for each in reading.children]
            return _one_after_another(parts)
        if not reading.phrase.body or reading.phrase.value:
            message = tr("this phrase is used as something to do, but gives a value")
            raise mistake("phrase", message, reading.phrase.span)
        return self._block(reading.phrase.body, self._frame(reading, subjects), at_once=at_once)

    def _value(self, reading: Reading, subjects: Sequence[Meaning]) -> ast.Expr:
        phrase = reading.phrase
        if phrase.role is Role.VALUE:
            span = self.place(reading.start, reading.end)
            if isinstance(reading.value, int):
                return ast.Number(span, reading.value)
            return (ast.Name if phrase.sort == KEYWORD else ast.Text)(span, str(reading.value))
        if reading.antecedent:
            return self._referent(reading, reading.antecedent)
        if phrase.value is None:
            message = tr("this phrase is used as a value, but gives none")
            raise mistake("phrase", message, phrase.span)
        is_first = id(reading) not in self.frames
        frame = self._frame(reading, subjects)
        if is_first and phrase.body:
            made = self._block(phrase.body, frame, at_once=True)
            self.choices += made
            self.chosen.append(reading)
        value: ast.Expr = self._copy(phrase.value, frame, at_once=True)
        return ast.Group(value.span, value) if isinstance(value, ast.Filtered) else value

    def _referent(self, pronoun: Reading, antecedent: Reading) -> ast.Expr:
        phrase = antecedent.phrase
        assert phrase.mention
        if id(antecedent) not in self.frames and phrase.value and not phrase.about:
            self._value(antecedent, ())
        span = self.place(pronoun.start, pronoun.end)
        if frame := self.frames.get(id(antecedent)):
            value: ast.Expr = self._copy(phrase.mention.value, frame, at_once=True)
        else:
            value = ast.Name(span, "unspoken_0")
            self.local_names.add(value.text)
        self.pronouns |= dict.fromkeys(clauses.names_in([value]), pronoun)
        return value

    def _block(self, body: Sequence[ast.Node], frame: _Frame, *, at_once: bool) -> list[ast.Node]:
        result: list[ast.Node] = []
        for line in body:
            outer, self.choices = self.choices, []
            made = self._line(line, frame, at_once=at_once)
            (result if at_once else outer).extend(self.choices)
            self.choices = outer
            result += made
        return result

    def _line(self, line: ast.Node, frame: _Frame, *, at_once: bool) -> list[ast.Node]:
        inner = line.statement if isinstance(line, ast.Guarded) else line
        use = self._use(inner.call, frame) if isinstance(inner, ast.Perform) else None
        if use is None:
            return [self._copy(line, frame, at_once=at_once)]
        if not isinstance(line, ast.Guarded):
            return self.lines(*use, at_once=at_once)
        if at_once:
            test = self._copy(line.condition, frame, at_once=True)
            body: Any = tuple(self.lines(*use, at_once=True))
            return [ast.If(frame.span, test, body)]
        made = self.lines(*use, at_once=False)
        return [clauses.guarded(e, self._copy(line.condition, frame, at_once=False)) for e in made]

    def _use(self, node: ast.Node, frame: _Frame) -> tuple[Reading, list[Meaning]] | None:
        """The slot that the node is a use of, if any, and what it is used about."""
        name, arguments = (node.name, node.arguments) if isinstance(node, ast.Call) else (node, ())
        use = frame.given.get(name.text) if isinstance(name, ast.Name) else None
        if not isinstance(use, _Use):
            return None
        return use.reading, [*use.subjects, *(self._subject(each, frame) for each in arguments)]

    def _subject(self, node: ast.Expr, frame: _Frame) -> Meaning:
        """A slot is passed on as it is, since it may be statements, or be used about more."""
        use = self._use(node, frame)
        return _Use(use[0], tuple(use[1])) if use else self._copy(node, frame, at_once=True)

    def _copy(self, node: Any, frame: _Frame, *, at_once: bool) -> Any:
        if isinstance(node, tuple):
            if node and isinstance(node[0], ast.Statement):
                return tuple(self._block(node, frame, at_once=at_once))
            return tuple(self._copy(each, frame, at_once=at_once) for each in node)
        if not isinstance(node, ast.Node):
            return node
        if use := self._use(node, frame):
            return self._value(*use)
        if isinstance(node, ast.Name):
            subject = frame.given.get(node.text)
            if isinstance(subject, ast.Expr):
                self._grow(count([subject], ast.Node, most=_LARGEST))
                return subject
            return ast.Name(frame.span, frame.renamed.get(node.text, node.text))
        self._grow(1)
        if isinstance(node, ast.Trigger | ast.Action | ast.Lasting | ast.Permanent | ast.WhileIn):
            at_once = isinstance(node, ast.Trigger | ast.Action)
        values = []
        for each in clauses.fields(node):
            old = getattr(node, each.name)
            values.append(self._copy(old, frame, at_once=at_once))
            if "Name" in each.type:
                _check_name(old, values[-1], each.type)
        if isinstance(node, ast.Of | ast.Call) and node.name.text in frame.renamed:
            values[0] = ast.Name(frame.span, node.name.text)
        return type(node)(frame.span, *values)


def _check_name(old: Any, new: Any, allowed: str) -> None:
    """Where the syntax has only a name, as before `of`, a slot must give one."""
    for slot, given in zip(old, new, strict=True) if isinstance(old, tuple) else [(old, new)]:
        if type(given) is not type(slot) and type(given).__name__ not in allowed:
            raise mistake("phrase", tr("a slot that stands here must give a name"), slot.span)


def _one_after_another(parts: Sequence[list[ast.Node]]) -> list[ast.Node]:
    """A choice with nothing to choose skips the rest of its block. An effect does as much as it
    can, so each choice is put in a block with only the parts that speak of it."""
    rest: list[list[ast.Node]] = []
    for part in reversed(parts):
        names = clauses.declared(part)
        using = [at + 1 for at, each in enumerate(rest) if names & clauses.names_in(each)]
        reach = max(using, default=0)
        joined: Any = (*part, *(line for each in rest[:reach] for line in each))
        if names and reach < len(rest):
            joined = (ast.If(part[0].span, ast.Name(part[0].span, "yes"), joined),)
        rest[:reach] = [list(joined)]
    return [line for part in rest for line in part]
