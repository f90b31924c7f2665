"""The names and circumstances in which one piece of code is checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum

from attrs import Factory, define, evolve

from dsl import ast
from dsl import code as c
from dsl.check import assembly
from dsl.check.game import Game
from dsl.check.symbols import Origin, StepSymbol
from dsl.check.values import Checked, Locals, Stream, Value
from dsl.diagnostics import Span, mistake
from dsl.program import Parameter, Site
from dsl.types import PLAYER, Passed, Piece, Type
from dsl.words import tr


class Eye(Enum):
    """Whose knowledge the code may use."""

    PUBLIC = "what every player sees"
    YOURS = "what you see"
    REFEREE = "everything"


@define
class Scope:
    """`you`, `this` and `it` are names like any other.

    A lasting clause is checked in a scope of its own, whose `outer` is the one that makes it.
    The locals that it takes from there are listed in `captured`, as (outer code, own local).
    """

    game: Game
    origin: Origin
    within: str
    eye: Eye = Eye.PUBLIC
    locals: Locals = Factory(lambda self: Locals(self.game.out.size), takes_self=True)
    names: dict[str, Checked] = Factory(dict)
    parent: Scope | None = None
    outer: Scope | None = None
    captured: list[tuple[c.Expr, c.Local]] = Factory(list)
    # Hidden zones that this code has had shown: True if to everybody, False if only to you.
    shown: dict[str, bool] = Factory(dict)
    step: StepSymbol | None = None
    gives: Type | None = None
    in_rule: bool = False
    in_cost: bool = False
    # While the options of a choice are checked: who chooses, if that may not be `you`.
    chooser: c.Expr | None = None

    def inner(self, **names: Checked) -> Scope:
        return evolve(self, names=names, parent=self)

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def knows(self, name: str) -> bool:
        own = any(name in scope.names for scope in self.chain())
        return own or (self.outer is not None and self.outer.knows(name))

    def visible_names(self) -> list[str]:
        own = [name for scope in self.chain() for name in scope.names]
        return own + (self.outer.visible_names() if self.outer else [])

    def find(self, name: ast.Name) -> Checked | None:
        scopes = list(self.chain())
        for scope in scopes:
            if name.text in scope.names:
                return scope.names[name.text]
        found = self.outer.find(name) if self.outer else None
        if isinstance(found, Stream):
            message = tr("a lasting effect cannot remember the collection {name}", name=name.text)
            raise mistake("wrong-type", message, name.span, tr("put the effect inside a for each"))
        if found is None or isinstance(found.code, c.Const):
            return found
        local = self.locals.new()
        self.captured.append((found.code, local))
        scopes[-1].names[name.text] = Value(found.type, local)
        return scopes[-1].names[name.text]

    def you(self, span: Span) -> c.Expr:
        found = self.find(ast.Name(span, "you"))
        if not isinstance(found, Value):
            hint = tr("name the player, or give this rule or step a player as its first parameter")
            raise mistake("no-player", tr("there is no 'you' here"), span, hint)
        return found.code

    def is_you(self, player: c.Expr) -> bool:
        for scope in self.chain():
            if isinstance(found := scope.names.get("you"), Value):
                return found.code == player
        return False

    def take(self, parameters: Sequence[Parameter], span: Span | None = None) -> list[c.Local]:
        """Binds a routine's parameters. `you` is its first player, or its first piece's. If that
        is nobody's, using `you` is a fault at `span`."""
        slots = [self.locals.new() for _ in parameters]
        for position, (parameter, slot) in enumerate(zip(parameters, slots, strict=True)):
            of = parameter.type
            if isinstance(of, Piece) and of.secrecy is None:
                of = evolve(of, secrecy=Passed(self.within, position))
            self.names[parameter.name] = Value(of, slot)
        typed = list(zip((each.type for each in parameters), slots, strict=True))
        players: list[c.Expr] = [slot for of, slot in typed if of == PLAYER]
        if pieces := [slot for of, slot in typed if isinstance(of, Piece) and not players]:
            controller = c.About(c.Fact.CONTROLLER, pieces[0])
            players = [self.somebody(controller, span) if span else controller]
        if players:
            self.names["you"] = Value(PLAYER, players[0])
        return slots

    def somebody(self, controller: c.Expr, span: Span) -> c.Expr:
        if not self.game.has_neutral_pieces:
            return controller
        return c.Present(controller, self.site(span))

    def note_call(self, callee: str, span: Span) -> None:
        if self.eye is not Eye.REFEREE:
            self.game.calls.append((self.within, callee, self.origin, span))

    def site(self, span: Span) -> int:
        return assembly.add(self.game.out.sites, Site(span, self.within))

    def function(
        self, parameters: Sequence[c.Local], span: Span, value: c.Expr, *, gives_list: bool = False
    ) -> c.Function:
        self.game.out.size.add_routine([value], span)
        return c.Function(*self._routine(parameters, span), value, gives_list)

    def procedure(
        self, parameters: Sequence[c.Local], span: Span, body: Sequence[c.Stmt]
    ) -> c.Procedure:
        self.game.out.size.add_routine(body, span)
        return c.Procedure(*self._routine(parameters, span), tuple(body))

    def _routine(
        self, parameters: Sequence[c.Local], span: Span
    ) -> tuple[tuple[int, ...], int, frozenset[int], int]:
        slots = tuple(each.slot for each in parameters)
        return slots, self.locals.count, frozenset(self.locals.lists), self.site(span)
