"""Everything known about the game being checked, and the diagnostics so far."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from attrs import Factory, define

from dsl import ast
from dsl import program as p
from dsl.check.assembly import Assembly
from dsl.check.symbols import (
    ArmySymbol,
    CardSymbol,
    KeywordSymbol,
    KindSymbol,
    Origin,
    RuleSymbol,
    Signature,
    StepSymbol,
    Where,
)
from dsl.check.values import Value
from dsl.diagnostics import Diagnostic, Mistake, Span, mistake, unknown
from dsl.link import HEADINGS, Linked
from dsl.trees import walk
from dsl.types import NONE, Passed, Piece, Secret, Type
from dsl.words import tr

N = TypeVar("N", bound=ast.Node)

# Each suggestion searches all the names, and nobody reads this far.
_SUGGESTIONS = 100


@define
class Game:
    linked: Linked
    player_counts: range
    players: int
    out: Assembly
    diagnostics: list[Diagnostic] = Factory(list)
    # Names whose declarations were faulty: using them is not a further mistake.
    doubtful: set[str] = Factory(set)
    declared: dict[tuple[str, str], Span] = Factory(dict)

    types: dict[str, Type] = Factory(dict)  # by name in lower case
    constants: dict[str, Value] = Factory(dict)
    properties: dict[str, list[Signature]] = Factory(dict)
    built_in: dict[str, list[Signature]] = Factory(dict)
    options: list[p.Option] = Factory(list)
    kinds: list[KindSymbol] = Factory(list)
    keywords: dict[str, KeywordSymbol] = Factory(dict)
    cards: list[CardSymbol] = Factory(list)
    card_lines: int = 0
    has_too_many_cards: bool = False
    cards_named: dict[str, list[int]] = Factory(dict)
    armies: list[ArmySymbol] = Factory(list)
    table_cards: dict[int, int] = Factory(dict)
    player_cards: dict[int, int] = Factory(dict)
    zones: list[p.Zone] = Factory(list)
    zone_limits: dict[int, int] = Factory(dict)
    instances: list[p.Instance] = Factory(list)
    variables: list[p.Variable] = Factory(list)
    cells: list[int] = Factory(list)
    piece_cells: list[int] = Factory(list)
    capacity: int = 0
    main: int = -1  # the procedure that plays a whole game
    going_out: int | None = None  # the procedure that eliminates a player, if any rule does
    quotas: dict[Span, int] = Factory(dict)  # the variable that counts for each
    scenario_cells: range = range(0)

    rules: dict[str, RuleSymbol] = Factory(dict)
    at_work: list[str] = Factory(list)  # the rules being checked, outermost first
    steps: dict[str, StepSymbol] = Factory(dict)
    named: list[RuleSymbol | StepSymbol] = Factory(list)  # in the order of Program.rules

    # Facts that can be judged only once all code is seen.
    faces_read: set[Passed] = Factory(set)
    pieces_passed: list[tuple[Secret | Passed, Passed, Span]] = Factory(list)
    # What each rule is asked about: another's parameter, or a piece somewhere.
    questions: list[tuple[Passed | Where, Passed]] = Factory(list)
    for_pieces_in_play: list[tuple[Passed, Span]] = Factory(list)
    untouchables_used: dict[str, str] = Factory(dict)
    calls: list[tuple[str, str, Origin, Span]] = Factory(list)  # caller, callee

    files: dict[str, ast.File] = Factory(dict)
    # For each file of an expansion, that expansion's title.
    expansions: dict[str, str] = Factory(dict)
    rulebook: set[str] = Factory(set)  # the game's own files
    node_classes: set[type] = Factory(set)

    def __attrs_post_init__(self) -> None:
        title = None
        for part in self.linked.parts:
            self.files[part.file.source.name] = part.file
            for heading in part.file.declarations:
                if isinstance(heading, HEADINGS):
                    title = heading.title.text if isinstance(heading, ast.Expansion) else None
            if title is not None:
                self.expansions[part.file.source.name] = title
            if part.layer is p.Layer.RULEBOOK:
                self.rulebook.add(part.file.source.name)
            self.doubtful |= part.file.lost_words
            for declaration in part.file.declarations:
                self.node_classes.update(map(type, walk(declaration, ast.Node)))

    def declarations(self, *sorts: type[N]) -> Iterator[tuple[N, Origin]]:
        for part in self.linked.parts:
            origin = Origin(part.layer, part.file.source.name)
            yield from (
                (each, origin) for each in part.file.declarations if isinstance(each, sorts)
            )

    def reaches(self, declared: Span | None, name: ast.Name) -> bool:
        """An expansion's name hides a built-in one, but not in the game that it builds on."""
        if declared is None or not (name.text in self.built_in or self.plural(name.text)):
            return True
        return declared.file in self.rulebook or name.span.file not in self.rulebook

    def constant(self, name: ast.Name) -> Value | None:
        found = self.constants.get(name.text)
        return found if self.reaches(self.declared.get(("constant", name.text)), name) else None

    def overridable_values(self) -> Iterator[RuleSymbol]:
        """Every rule, and each action's permission and compulsion."""
        for symbol in self.named:
            if isinstance(symbol, RuleSymbol):
                yield symbol
            else:
                yield from filter(None, (symbol.permitted, symbol.required))

    def sense(self, span: Span) -> str | None:
        return self.files[span.file].senses.get(span.line)

    def excerpt(self, span: Span) -> str:
        return self.files[span.file].source.excerpt(span)

    @contextmanager
    def attempt(self, *names: ast.Name | None) -> Iterator[None]:
        """Reports a Mistake and carries on. `names` are what the failed code would declare."""
        try:
            yield
        except Mistake as error:
            self.doubtful.update(name.text for name in names if name)
            self.note(error)

    def note(self, error: Mistake) -> None:
        if error.diagnostic:
            self.diagnostics.append(error.diagnostic)

    def report(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        """An error after which the same line can still be checked."""
        self.diagnostics.append(Diagnostic(code, message, span, hint))

    def warn(self, code: str, message: str, span: Span, hint: str | None = None) -> None:
        self.diagnostics.append(Diagnostic(code, message, span, hint, severity="warning"))

    def unknown(self, what: str, name: ast.Name | ast.Text, known: Iterable[str]) -> Mistake:
        """The Mistake of naming a missing thing. Its code is "unknown-" and `what`."""
        if {name.text, name.text.capitalize(), name.text[:-1].capitalize()} & self.doubtful:
            return Mistake()
        code = "unknown-" + what.split()[-1]
        known = self.to_suggest(known)
        if isinstance(name, ast.Text):
            return unknown(code, what, f'"{name.text}"', name.span, (f'"{each}"' for each in known))
        return unknown(code, what, name.text, name.span, known)

    def to_suggest(self, known: Iterable[str]) -> Iterable[str]:
        return known if len(self.diagnostics) < _SUGGESTIONS else ()

    def claim(self, family: str, name: str, span: Span) -> None:
        """Takes a name, which must be new in its family."""
        if earlier := self.declared.get((family, name)):
            hint = None
            if family == "rule":
                hint = tr("to change a rule, override it")
            elif family == "army":
                hint = tr("to change an army, write: replace army {name}:", name=name)
            raise self.duplicate(name, earlier, span, hint)
        self.declared[family, name] = span

    def duplicate(self, name: str, earlier: Span, span: Span, hint: str | None = None) -> Mistake:
        if rivals := self.rivals(earlier, span):
            hint = tr(
                'the expansions "{first}" and "{second}" both declare it: rename one of the two',
                first=rivals[0],
                second=rivals[1],
            )
        message = tr("{name} is already declared, at {place}", name=name, place=earlier)
        return mistake("duplicate", message, span, hint)

    def rivals(self, first: Span, second: Span) -> tuple[str, str] | None:
        """The titles of the expansions that the two spans are in, if those are two."""
        one, other = self.expansions.get(first.file), self.expansions.get(second.file)
        return None if one is None or other is None or one == other else (one, other)

    def nearest_card(self, namesakes: Iterable[int], span: Span) -> int:
        """Which card a name means at `span`: its own file's, its expansion's, the first or NONE."""
        firsts: dict[str, int] = {}
        for card in namesakes:
            if (file := self.cards[card].span.file) == span.file:
                return card
            firsts.setdefault(file, card)
        own = self.expansions.get(span.file)
        nearest = sorted(firsts, key=lambda file: self.expansions.get(file) != own)
        return firsts[nearest[0]] if nearest else NONE

    @property
    def any_piece(self) -> Piece:
        return Piece(frozenset(range(len(self.kinds))), "piece")

    @property
    def has_neutral_pieces(self) -> bool:
        """Only a piece that starts on the table, or is created there, can be nobody's."""
        return bool(self.table_cards) or ast.Create in self.node_classes

    def holders_of(self, zone: p.Zone) -> int:
        return {p.Holder.TABLE: 1, p.Holder.PLAYER: self.players}.get(zone.holder, self.capacity)

    def kind(self, name: ast.Name) -> KindSymbol:
        for kind in self.kinds:
            if kind.name == name.text:
                return kind
        raise self.unknown("kind", name, (kind.name for kind in self.kinds))

    def phase(self, name: ast.Name) -> StepSymbol:
        if name.text not in self.steps:
            raise self.unknown("phase", name, self.steps)
        return self.steps[name.text]

    def has_type(self, noun: str) -> bool:
        """Whether the game declares it itself."""
        return ("type", noun.capitalize()) in self.declared

    def plural(self, word: str) -> str | None:
        """The type whose plural `word` is."""
        for singular in (word[:-1], word[:-2], word[:-3] + "y"):
            if singular in self.types and word in (singular + "s", singular + "es"):
                return singular
            if singular in self.types and word == singular[:-1] + "ies":
                return singular
        return None
