"""The answers to `explain`: how a value came about, card by card."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from bulawa.terminal.board import is_grid
from bulawa.terminal.display import joined
from bulawa.terminal.menu import best_matches, tokens
from bulawa.terminal.scene import Scene
from dsl import code as c
from dsl import program as p
from dsl.diagnostics import Span
from dsl.trees import walk
from dsl.types import NONE, NUMBER, PLAYER, Piece, Type, Values, definite, fits
from dsl.words import tr
from interpreter.derivations import Derivation, derive
from interpreter.faults import Fault
from interpreter.naming import nameable
from interpreter.plan import is_piece

Thing = tuple[Type, int]

_MOST_VALUES = 12
_MOST_TRIED = 400
_DEEPEST = 2


def citation(name: str, span: Span, sense: str | None) -> Text:
    return joined([joined([Text(name, "bold"), sense or ""], ": "), Text(f"({span})", "dim")])


def clause_citation(scene: Scene, index: int) -> Text:
    """The card or keyword of a clause, the rule that it overrides, and what it says."""
    clause, lexicon = scene.program.clauses[index], scene.lexicon
    rule = lexicon.word(scene.program.rules[clause.rule].name)
    said = lexicon.wording(clause.card, "text") if clause.card is not None else None
    sense = scene.voice.with_icons(said) if said else lexicon.sense(clause.sense)
    if clause.layer is p.Layer.RULEBOOK:
        return citation(rule, clause.span, sense)
    name = tr("{origin} overrides {rule}", origin=lexicon.origin(clause), rule=rule)
    return citation(name, clause.span, sense)


class Workings:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.program = scene.program
        self.voice = scene.voice

    def answer(self, typed: str) -> list[RenderableType]:
        """The words name a rule, the things that it is asked of, or both."""
        rules, things, unknown = self._understood(tokens(typed))
        if unknown:
            return [Text(tr("Nothing in sight, and no rule, is called {word}.", word=unknown))]
        found = list(self._derivations(rules, things))
        if not typed:
            found = list(filter(self._is_overridden, found))
        found.sort(key=lambda each: not self._is_overridden(each))
        if not found and not typed:
            return [Text(tr("No card changes a value now. Try explain with a card or a rule."))]
        if not found:
            return [Text(tr("No rule gives a value for that."))]
        lines: list[RenderableType] = []
        for each in found[:_MOST_VALUES]:
            lines += self._tree(each, _DEEPEST if rules or len(found) == 1 else 0)
        if len(found) > _MOST_VALUES:
            lines.append(
                Text(tr("(and {count} more like it)", count=len(found) - _MOST_VALUES), "dim")
            )
        for index in dict.fromkeys(each.rule for each in found[:_MOST_VALUES]) if rules else ():
            rule, lexicon = self.program.rules[index], self.scene.lexicon
            sense = lexicon.sense(rule.sense, rule.name)
            lines.append(citation(lexicon.word(rule.name), rule.span, sense))
        return lines

    def line(self, derivation: Derivation) -> Text:
        """As in "strength (Knechci): 5 = 3 printed, +1 Witold, +1 Bogurodzica"."""
        rule, voice = self.program.rules[derivation.rule], self.voice
        pairs = zip(rule.parameters, derivation.arguments, strict=False)
        about = ", ".join(voice.value(parameter.type, value) for parameter, value in pairs)
        name = joined([voice.term(rule.name), about], " · ")
        value = Text(self._value(derivation, derivation.value), "bold")
        steps, before = [], derivation.base
        for applied in derivation.applied:
            clause = self.program.clauses[applied.clause]
            origin = tr("the rules") if clause.layer is p.Layer.RULEBOOK else voice.origin(clause)
            if applied.value is None or before is None:
                steps.append(origin)
            elif clause.verb in ("add", "subtract"):
                steps.append(f"{applied.value - before:+} {origin}")
            elif applied.value != before or clause.layer > p.Layer.RULEBOOK:
                now = self._value(derivation, applied.value)
                steps.append(tr("then {value} by {origin}", value=now, origin=origin))
            before = applied.value
        base = self._value(derivation, derivation.base)
        if self._is_printed(derivation):
            steps.insert(0, tr("{value} printed", value=base))
            if len(steps) == 1:
                return joined([name, steps[0]], ": ")
        elif steps:
            steps.insert(0, tr("{value} by the rules", value=base).strip())
        return joined([joined([name, value], ": "), ", ".join(steps)], " = ")

    def _is_printed(self, derivation: Derivation) -> bool:
        rule = self.program.rules[derivation.rule]
        if derivation.parts or rule.result != NUMBER or len(rule.parameters) != 1:
            return False
        assert rule.function is not None
        functions = self.program.code.functions
        base = next(
            each
            for each in walk(functions[rule.function].value, c.Node)
            if isinstance(each, c.Call)
        )
        # A field is a look-up in a table of the cards, and nothing more.
        return is_piece(rule.parameters[0].type) and isinstance(
            functions[base.function].value, c.Lookup
        )

    def _value(self, derivation: Derivation, value: int | None) -> str:
        of = self.program.rules[derivation.rule].result
        return "" if value is None or of is None else self.voice.value(of, value)

    def _is_overridden(self, derivation: Derivation) -> bool:
        clauses = self.program.clauses
        return any(clauses[each.clause].layer > p.Layer.RULEBOOK for each in derivation.applied)

    def _tree(self, derivation: Derivation, depth: int) -> list[RenderableType]:
        """Deeper than asked for, only the parts that a card has changed are shown."""
        lines: list[RenderableType] = [self.line(derivation)]
        parts = {(each.rule, *each.arguments): each for each in derivation.parts}.values()
        for part in islice(parts, 2 * _MOST_VALUES):
            is_rule = self.program.rules[part.rule].sort == "rule" and part.value is not None
            if (depth > 0 and is_rule) or any(map(self._is_overridden, part.walk())):
                lines += [Padding(each, (0, 0, 0, 2)) for each in self._tree(part, depth - 1)]
        return lines

    def _understood(self, words: list[str]) -> tuple[list[int], list[list[Thing]], str | None]:
        """The rules named, each thing named with all it may be, and a word that names nothing."""
        rules = [
            (index, (rule.name, self.voice.term(rule.name)))
            for index, rule in enumerate(self.program.rules)
            if rule.sort == "rule" and rule.function is not None
        ]
        things = self._things()
        texts = [*(names for _, names in rules), *(names for _, names in things)]
        named_rules: list[int] = []
        named_things = []
        while words:
            for length in range(len(words), 0, -1):
                if found := best_matches(" ".join(words[:length]), texts):
                    break
            else:
                if words[0] not in ("of", "at", "in"):
                    return [], [], words[0]
            del words[:length]
            if meant := [things[at - len(rules)][0] for at in found if at >= len(rules)]:
                named_things.append(meant)
            else:
                named_rules += [rules[at][0] for at in found]
        return named_rules, named_things, None

    def _things(self) -> list[tuple[Thing, tuple[str, ...]]]:
        scene, voice = self.scene, self.voice
        sorts = {definite(each.type) for rule in self.program.rules for each in rule.parameters}
        things: list[tuple[Thing, tuple[str, ...]]] = []
        named: list[Type] = [each for each in sorts if isinstance(each, Values)]
        for of in (PLAYER, *sorted(named, key=str)):
            for value in nameable(scene.s, of, scene.eye):
                plain = of.names[value] if isinstance(of, Values) else f"player {value + 1}"
                things.append(((of, value), (voice.value(of, value), plain)))
        for piece in self._pieces():
            card = self.program.cards[scene.s.card[piece]]
            of, place = Piece(frozenset([card.kind]), "piece"), voice.place(scene.s.glimpse(piece))
            names = (scene.face(piece), card.name, voice.value(of, piece))
            # A square's name means the piece that stands there, not those that it holds.
            places = self.program.zones[scene.s.plan.piles[scene.s.zone[piece]].zone].place
            is_square = places is not None and is_grid(places)
            things.append(((of, piece), (*names, place) if place and is_square else names))
        return things

    def _pieces(self) -> list[int]:
        """Those in play, in one's own hand and in a supply. Copies that lie together count once."""
        s = self.scene.s
        supplies = {kind.shared_starts_in for kind in self.program.kinds}
        live = [
            piece
            for piece in self.scene.in_sight()
            if (pile := s.plan.piles[s.zone[piece]]).in_play
            or pile.piece != NONE
            or pile.sight != p.ALL_EYES
            or pile.zone in supplies
        ]
        return list({(s.card[n], s.zone[n], n * s.marked[n]): n for n in live}.values())

    @cached_property
    def _guesses(self) -> set[int]:
        """The rules that guide the bots, and are no part of the game, have a file of their own."""
        rules = self.program.rules
        files = {each.span.file for each in rules if each.name == "estimate"}
        files -= {each.span.file for each in rules if each.sort != "rule"}
        return {
            n for n, each in enumerate(rules) if each.span.file in files or each.name == "estimate"
        }

    def _derivations(self, named: list[int], things: list[list[Thing]]) -> Iterator[Derivation]:
        numbers = [
            index
            for index, rule in enumerate(self.program.rules)
            if rule.sort == "rule" and rule.result == NUMBER and not rule.fixed
            if sum(is_piece(each.type) for each in rule.parameters) <= max(1, len(things))
            if index not in self._guesses
        ]
        for index in named or numbers:
            rule = self.program.rules[index]
            for arguments in islice(self._arguments(rule, things), _MOST_TRIED):
                try:
                    yield derive(self.scene.engine, self.scene.s, index, arguments, self.scene.eye)
                except Fault:
                    continue

    def _arguments(self, rule: p.Rule, things: list[list[Thing]]) -> Iterator[Sequence[int]]:
        """Each thing named takes the first parameter that it fits. The others take any value."""
        left, choices, pieces = list(things), [], set(self._pieces())
        for parameter in rule.parameters:
            fitting = [[v for of, v in meant if fits(of, parameter.type)] for meant in left]
            at = next((at for at, values in enumerate(fitting) if values), None)
            if at is None:
                every = nameable(self.scene.s, parameter.type, self.scene.eye)
                live = pieces if is_piece(parameter.type) else every
                choices.append([each for each in every if each in live])
            else:
                choices.append(fitting[at])
                del left[at]
        return iter(()) if left else product(*choices)
