"""The answers to `why`: the rule that forbids a move, or the card that allows it."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from bulawa.terminal.display import joined
from bulawa.terminal.menu import best_matches
from bulawa.terminal.scene import Scene
from bulawa.terminal.typed import language_free
from bulawa.terminal.workings import Workings, citation, clause_citation
from dsl import program as p
from dsl.types import NUMBER
from dsl.words import tr
from interpreter.derivations import Refused
from interpreter.explain import Cause, Hearing, Refusal
from interpreter.naming import Namer
from interpreter.state import RawMove

_MOST_REASONS = 8
_MOST_MOVES = 4


class Reasons:
    """For the scene of the player who is to move."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.namer = Namer(scene.s.plan, scene.s.glimpse, scene.eye)
        self.hearing = Hearing(scene.engine, scene.s, self.namer, scene.voice)

    def brief(self, typed: str) -> Text:
        """Why what was typed is no move, in one line."""
        refusal = next(iter(self._matching(typed)), None) or self._spelt(typed)
        more = tr("why tells more") if refusal.causes else tr("help lists the commands")
        return joined([Text(_sentence(refusal.message), "bold"), Text(f"({more})", "dim")])

    def answer(self, typed: str, legal: Sequence[RawMove]) -> list[RenderableType]:
        """`legal` are the legal moves that the words may mean."""
        refusals = self._matching(typed)
        if not refusals and (legal or not typed):
            lines = [line for move in legal[:_MOST_MOVES] for line in self._allowed(move)]
            return lines or [Text(tr("No rule is stopping a move that you could name now."))]
        lines = []
        for refusal, moves in list(refusals.items())[:_MOST_REASONS]:
            lines += self._refused(refusal, moves, in_full=bool(typed) or len(refusals) <= 2)
        if len(refusals) > 2 and not typed:
            lines.append(Text(tr("Type why and a move, for the rule behind it."), "dim"))
        return lines or self._refused(self._spelt(typed), [], in_full=True)

    def _matching(self, typed: str) -> dict[Refusal, list[RawMove]]:
        """The refused moves that have the words, or all of them, gathered by their causes.

        Of those that a person would call by one name, the one that met most needs is kept.
        """
        hearing, voice = self.hearing, self.scene.voice
        named: dict[str, Refused | RawMove] = {voice.move(m): m for m in hearing.set_aside}
        legal = set(map(voice.move, self.scene.s.moves))
        for each in hearing.refused:
            rival = named.setdefault(label := voice.move(each.move), each)
            if isinstance(rival, Refused) and self._needs_met(each) > self._needs_met(rival):
                named[label] = each
        entries = [(label, each) for label, each in named.items() if label not in legal]
        found: dict[tuple[Cause, ...], tuple[Refusal, list[RawMove]]] = {}
        texts = [(label,) for label, _ in entries]
        for at in best_matches(typed, texts) if typed else range(len(entries)):
            match entries[at][1]:
                case Refused() as refused:
                    refusal, move = hearing.reason(refused), refused.move
                case move:
                    refusal = hearing.demand()
            found.setdefault(refusal.causes, (refusal, []))[1].append(move)
        return dict(found.values())

    def _needs_met(self, refused: Refused) -> int:
        """An action's needs are numbered in a run, which ends with its permission."""
        earlier = reversed(self.scene.program.needs[: refused.need])
        return len(list(takewhile(lambda need: need.sort != "permission", earlier)))

    def _spelt(self, typed: str) -> Refusal:
        return self.hearing.refusal(language_free(self.scene, typed, in_part=True))

    def _refused(
        self, refusal: Refusal, moves: Sequence[RawMove], *, in_full: bool
    ) -> list[RenderableType]:
        named = self.scene.voice.move(moves[0]) if moves else ""
        reason = Text(refusal.message if named else _sentence(refusal.message), "bold")
        others = tr("(and {count} more like it)", count=len(moves) - 1) if len(moves) > 1 else ""
        lines: list[RenderableType] = [joined([joined([named, reason], ": "), Text(others, "dim")])]
        if in_full:
            workings, rules = Workings(self.scene), self.scene.program.rules
            numbers = [each for each in refusal.derivations if rules[each.rule].result == NUMBER]
            more = [*map(workings.line, numbers[:_MOST_MOVES]), *self._cited(refusal.causes)]
            lines += [Padding(each, (0, 0, 0, 2)) for each in more]
        return lines

    def _cited(self, causes: Iterable[Cause]) -> list[Text]:
        """A sense that two causes share is given once."""
        scene, lines = self.scene, []
        said: set[str | None] = set()
        for cause in causes:
            sense = scene.lexicon.sense(cause.sense, cause.name)
            if cause.clause is not None:
                lines.append(clause_citation(scene, cause.clause))
            elif any(rule.name == cause.name for rule in scene.program.rules):
                name = scene.lexicon.word(cause.name)
                lines.append(citation(name, cause.span, None if sense in said else sense))
            elif sense not in said and not (said and cause.name == "needs"):
                action = self._action_at(cause)
                sense = scene.lexicon.sense(cause.sense, action)
                lines.append(citation(scene.voice.verb(action), cause.span, sense))
            said.add(sense)
        return lines

    def _action_at(self, cause: Cause) -> str:
        above = [
            rule
            for rule in self.scene.program.rules
            if rule.sort == "action" and rule.span.file == cause.span.file
            if rule.span.line <= cause.span.line
        ]
        return max(above, key=lambda rule: rule.span.line).name if above else cause.name

    def _allowed(self, move: RawMove) -> list[RenderableType]:
        scene = self.scene
        clauses = dict.fromkeys(
            applied.clause
            for asked in self.hearing.about(move)
            for part in asked.walk()
            for applied in part.applied
            if scene.program.clauses[applied.clause].layer > p.Layer.RULEBOOK
        )
        verdict = tr("it is allowed, under these overrides") if clauses else tr("it is allowed")
        heading = joined([scene.voice.move(move), Text(verdict, "bold")], ": ")
        return [heading, *(Padding(clause_citation(scene, n), (0, 0, 0, 2)) for n in clauses)]


def _sentence(text: str) -> str:
    """A first word such as "b2" keeps its case."""
    is_word = text.partition(" ")[0].isalpha()
    return (text[:1].upper() + text[1:] if is_word else text) + (
        "" if text.endswith(("?", ".")) else "."
    )
