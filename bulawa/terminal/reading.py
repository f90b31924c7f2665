"""The answers to `show`: a card, a pile, a keyword or the sense of a rule."""

from collections.abc import Callable
from functools import partial

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from bulawa.terminal.display import aligned, joined
from bulawa.terminal.menu import best_matches
from bulawa.terminal.scene import Scene
from bulawa.terminal.workings import citation, clause_citation
from dsl import program as p
from dsl.diagnostics import nearest
from dsl.program import CLAUSE_NUMBER
from dsl.types import NONE
from dsl.words import tr

_Lines = list[RenderableType]
_Entry = tuple[tuple[str, ...], Callable[[], _Lines]]

_MOST_ANSWERS = 6
_MOST_OVERRIDES = 6


def read(scene: Scene, typed: str) -> _Lines:
    if not typed:
        pieces = [each for each in scene.in_sight() if _is_in_play(scene, each)]
        hint = Text(tr("Type show and a card, a square, a zone, a rule or a clause's number."))
        return [aligned(scene.rows(pieces), 0), hint] if pieces else [hint]
    entries = [*_squares(scene), *_cards(scene), *_zones(scene), *_rules(scene), *_clauses(scene)]
    found = best_matches(typed, [names for names, _ in entries])
    if not found:
        guess = nearest(typed, (name for names, _ in entries for name in names))
        hint_text = tr("Did you mean {guess}?", guess=guess) if guess else ""
        return [joined([tr("Nothing is called {word}.", word=typed), hint_text])]
    if len(found) > _MOST_ANSWERS:
        names = ", ".join(dict.fromkeys(entries[at][0][0] for at in found))
        return [Text(tr("That could be: {names}", names=names))]
    return [line for at in found for line in entries[at][1]()]


def _is_in_play(scene: Scene, piece: int) -> bool:
    return scene.s.plan.piles[scene.s.zone[piece]].in_play


def _squares(scene: Scene) -> list[_Entry]:
    at: dict[tuple[str, str], list[int]] = {}
    for index, pieces in enumerate(scene.s.zones):
        pile = scene.s.plan.piles[index]
        places = scene.program.zones[pile.zone].place if pile.zone != NONE else None
        if places and pieces and scene.voice.sees_backs(index):
            names = scene.voice.value(places, pile.place), places.names[pile.place]
            at.setdefault(names, []).extend(scene.contents(index))
    return [(names, partial(_standing, scene, pieces)) for names, pieces in at.items()]


def _standing(scene: Scene, pieces: list[int]) -> _Lines:
    lines: _Lines = []
    for piece in pieces:
        seat = scene.s.controller[piece]
        owner = "" if seat == NONE else f"({scene.voice.player(seat)})"
        name, *rest = scene.row(piece)
        lines.append(joined([name, owner, *rest]))
        held = [each for each in scene.s.held(piece) if scene.voice.sees_backs(scene.s.zone[each])]
        lines += [aligned(scene.rows(held))] if held else []
    return lines


def _cards(scene: Scene) -> list[_Entry]:
    """Any card of the game, as printed: which cards there are is no secret."""
    return [
        ((scene.lexicon.card_name(index), card.name), partial(_card, scene, index))
        for index, card in enumerate(scene.program.cards)
        if index >= len(scene.program.kinds)
    ]


def _card(scene: Scene, index: int) -> _Lines:
    card, lexicon = scene.program.cards[index], scene.lexicon
    heading = [Text(lexicon.card_name(index), "bold"), Text(lexicon.card_name(card.kind))]
    more = [scene.rules_text(index), Text(lexicon.wording(index, "flavour") or "", "dim")]
    if card.print_only:
        more.append(Text(tr("Its text is print only, and is not in force.")))
    for rule in scene.program.rules:
        if rule.sort == "keyword" and rule.name in card.keywords and rule.sense:
            sense = lexicon.sense(rule.sense, rule.name)
            more.append(Text(f"{lexicon.word(rule.name, 'keyword')}: {sense}", "dim"))
    lines = [Padding(each, (0, 0, 0, 2)) for each in more if each]
    return [joined([*heading, *scene.facts.printed(index)], " · "), *lines]


def _zones(scene: Scene) -> list[_Entry]:
    return [
        ((scene.voice.zone(index), zone.name), partial(_zone, scene, index))
        for index, zone in enumerate(scene.program.zones)
    ]


def _zone(scene: Scene, number: int) -> _Lines:
    zone, voice = scene.program.zones[number], scene.voice
    lines: _Lines = [
        citation(voice.zone(number), zone.span, scene.lexicon.sense(zone.sense, zone.name))
    ]
    for index, pieces in enumerate(scene.s.zones if zone.holder is not p.Holder.PIECE else ()):
        pile = scene.s.plan.piles[index]
        if pile.zone == number and pieces and voice.sees_backs(index):
            holder = "" if pile.seat == NONE else voice.coloured(pile.seat)
            place = voice.value(zone.place, pile.place) if zone.place else ""
            lines += [heading] if (heading := joined([holder, place], " · ")) else []
            lines.append(aligned(scene.rows(scene.contents(index))))
    return lines


def _rules(scene: Scene) -> list[_Entry]:
    program, lexicon = scene.program, scene.lexicon
    rules: list[_Entry] = [
        ((lexicon.word(rule.name, rule.sort), rule.name), partial(_rule, scene, index))
        for index, rule in enumerate(program.rules)
    ]
    others: list[p.Variable | p.Option] = [*program.variables, *program.options]
    return rules + [
        ((lexicon.word(each.name), each.name), partial(_described, scene, each))
        for each in others
        if each.name and each.sense
    ]


def _described(scene: Scene, thing: p.Variable | p.Option) -> _Lines:
    name = scene.lexicon.word(thing.name)
    name += f" = {scene.lexicon.word(thing.chosen)}" if isinstance(thing, p.Option) else ""
    return [citation(name, thing.span, scene.lexicon.sense(thing.sense, thing.name))]


def _rule(scene: Scene, index: int) -> _Lines:
    """With the overrides of the expansions and keywords, and of the cards that are in sight."""
    rule, lexicon = scene.program.rules[index], scene.lexicon
    seen = {None, *(scene.card(each) for each in scene.in_sight())}
    clauses = {
        (clause.origin, clause.sense): at
        for at, clause in enumerate(scene.program.clauses)
        if clause.rule == index and clause.card in seen and clause.layer > p.Layer.RULEBOOK
    }
    name = lexicon.word(rule.name, rule.sort)
    cited = [clause_citation(scene, at) for at in clauses.values()][:_MOST_OVERRIDES]
    lines = [Padding(each, (0, 0, 0, 2)) for each in cited]
    return [citation(name, rule.span, lexicon.sense(rule.sense, rule.name)), *lines]


def _clauses(scene: Scene) -> list[_Entry]:
    """Each numbered clause, with all that the rule file says under that number."""
    program = scene.program
    senses: dict[str, dict[str, None]] = {}
    for family in (program.rules, program.zones, program.variables, program.clauses, program.needs):
        for each in family:
            for number in CLAUSE_NUMBER.findall(each.sense or ""):
                senses.setdefault(number, {})[scene.lexicon.sense(each.sense) or ""] = None
    for gloss in program.glosses:
        if CLAUSE_NUMBER.fullmatch(gloss.key) and scene.lexicon.forms(gloss.key):
            senses[gloss.key] = {scene.lexicon.sense(gloss.key) or "": None}
    return [((number,), partial(_plain, list(texts))) for number, texts in senses.items()]


def _plain(texts: list[str]) -> _Lines:
    return [Text(each) for each in texts]
