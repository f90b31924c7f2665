"""Declares keywords, cards and armies, and checks the clauses that they carry."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

from dsl import ast, limits
from dsl import program as p
from dsl.check import assembly, expressions, overrides, rules, selectors
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import ArmySymbol, CardSymbol, KeywordSymbol, KindSymbol, Origin
from dsl.diagnostics import Mistake, mistake
from dsl.types import NONE, NUMBER, YES_OR_NO, Values
from dsl.words import figure, tr


def declare_keywords(game: Game) -> None:
    def declare(name: ast.Name, lines: tuple[ast.Node, ...], origin: Origin) -> None:
        earlier = game.keywords.get(name.text)
        # Expansions that know nothing of each other may both bring a keyword that has no rule.
        if earlier and not (earlier.lines or lines) and game.rivals(earlier.rule.span, name.span):
            return
        with game.attempt():
            game.claim("rule", name.text, name.span)
            game.keywords[name.text] = KeywordSymbol(rules.for_keyword(game, name, origin), lines)

    for node, origin in game.declarations(ast.Node):
        if isinstance(node, ast.Keyword):
            declare(node.name, node.lines, origin)
        elif isinstance(node, ast.PlainKeywords):
            for name in node.names:
                declare(name, (), origin)


def declare_cards(game: Game) -> None:
    for node, origin in game.declarations(ast.Node):
        scope = Scope(game, origin, "cards")
        if isinstance(node, ast.Army):
            with game.attempt():
                _army(scope, node)
        elif isinstance(node, ast.Cards):
            shared = node.heading == "cards"
            for line in _fill(scope, node.lines, game.table_cards if shared else game.player_cards):
                game.report("misplaced", tr("only cards are listed here"), line.span)
        elif isinstance(node, ast.Card):
            _fill(scope, [node], {})
            if node.copies:
                hint = tr("indent it under an army, or under: cards:")
                game.report("misplaced", tr("these copies belong to nobody"), node.span, hint)


def _army(scope: Scope, node: ast.Army) -> None:
    game = scope.game
    army = ArmySymbol(node.name.text, node.span)
    if not node.replace:
        game.claim("army", f'"{army.name}"', node.name.span)
        game.armies.append(army)
        army.lines = _fill(scope, node.lines, army.cards)
        return
    index = selectors.army(scope, node.name)
    old, game.armies[index] = game.armies[index], army
    elsewhere = {card for each in game.armies for card in each.cards}
    outdated = {
        game.cards[card].name: card
        for card in old.cards.keys() - elsewhere
        if old.span.holds(game.cards[card].span)
    }
    army.lines = _fill(scope, node.lines, army.cards, outdated)


def _fill(
    scope: Scope,
    lines: Sequence[ast.Node],
    copies: dict[int, int],
    outdated: Mapping[str, int] = {},
) -> list[ast.Node]:
    """Counts the cards among `lines` into `copies`, and gives back the other lines."""
    game = scope.game
    names = {game.cards[card].name for card in copies}
    game.out.size.add_entries(len(names))
    for node in lines:
        if isinstance(node, ast.Card):
            with game.attempt(ast.Name(node.span, node.name.text)):
                count = node.copies.value if node.copies else 1
                if not 0 < count <= limits.COPIES:
                    message = tr("a card has from 1 to {limit} copies", limit=figure(limits.COPIES))
                    raise mistake("too-large", message, node.span)
                for card in _cards(scope, node, outdated):
                    if game.cards[card].name in names:
                        message = tr('"{name}" is already listed here', name=game.cards[card].name)
                        hint = tr("for several of one card, write: 2 x ...")
                        raise mistake("duplicate", message, node.name.span, hint)
                    names.add(game.cards[card].name)
                    copies[card] = count
    return [node for node in lines if not isinstance(node, ast.Card)]


def _cards(scope: Scope, node: ast.Card, outdated: Mapping[str, int]) -> Iterator[int]:
    """A card with nothing but a name is an earlier card of that name and kind, if there is one.
    Any other is new, or takes the place of its `outdated` namesake."""
    game = scope.game
    kind = game.kind(node.kind)
    if not node.name.text.strip():
        raise mistake("missing-field", tr("a card needs a name"), node.name.span)
    if node.is_bare:
        named = game.cards_named.get(node.name.text, ())
        same = (n for n in named if game.cards[n].kind == kind.index)
        if (earlier := game.nearest_card(same, node.span)) != NONE:
            yield earlier
            return
        if node.name.text in game.doubtful:
            raise Mistake
    scope = Scope(game, scope.origin, scope.within)
    series = [_series(scope, kind, each) for each in node.series]
    _count(game, node, cards := prod(map(len, series)))
    game.out.size.add(cards * (len(node.lines) + len(kind.fields)), node.name.span)
    fields, keywords = _attributes(scope, kind, node)
    for values in product(*series):
        name, own = node.name.text, dict(fields)
        for each, value in zip(node.series, values, strict=True):
            of = kind.fields[each.field.text].type
            own[each.field.text] = value
            shown = of.names[value] if isinstance(of, Values) else str(value)
            name = name.replace("{" + each.field.text + "}", shown)
        card = CardSymbol(name, kind.index, node.span, own, keywords, node.lines)
        if name in outdated:
            game.cards[outdated[name]] = card
            yield outdated[name]
        else:
            game.cards_named.setdefault(name, []).append(len(game.cards))
            yield assembly.add(game.cards, card)


def _count(game: Game, node: ast.Card, cards: int) -> None:
    """Only the first card that is past a limit says so."""
    if game.has_too_many_cards:
        raise Mistake
    game.card_lines += cards * sum(not isinstance(line, ast.DESCRIPTIONS) for line in node.lines)
    # Each kind has a blank card, which is not the author's.
    if len(game.cards) - len(game.kinds) + cards > limits.CARDS:
        message = tr("a game may have at most {limit} different cards", limit=figure(limits.CARDS))
    elif game.card_lines > limits.CARD_LINES:
        message = tr(
            "all the cards together may have at most {limit} lines of script",
            limit=figure(limits.CARD_LINES),
        )
    else:
        return
    game.has_too_many_cards = True
    raise mistake("too-large", message, node.name.span)


def _series(scope: Scope, kind: KindSymbol, node: ast.Series) -> range:
    game = scope.game
    if node.field.text not in kind.fields:
        raise game.unknown("field", node.field, kind.fields)
    of = kind.fields[node.field.text].type
    if node.low and node.high and of == NUMBER:
        low, high = (expressions.constant(scope, each, NUMBER) for each in (node.low, node.high))
        return range(low, high + 1)
    if isinstance(of, Values) and not node.low:
        return range(len(of.names))
    message = tr("a series runs over a field's values, or over a number from one value to another")
    raise mistake("wrong-type", message, node.span)


def _attributes(scope: Scope, kind: KindSymbol, node: ast.Card) -> tuple[dict[str, int], list[str]]:
    game = scope.game
    fields = dict(kind.defaults)
    keywords: list[str] = []
    given = {each.field.text for each in node.series}
    sound = 0
    for attribute in node.attributes:
        name = attribute.name
        with game.attempt():
            if name.text in given:
                raise mistake("duplicate", tr("{name} is given twice", name=name.text), name.span)
            given.add(name.text)
            field = kind.fields.get(name.text)
            if field and attribute.value:
                fields[name.text] = expressions.constant(scope, attribute.value, field.type)
            elif field and field.type == YES_OR_NO:
                fields[name.text] = 1
            elif field:
                raise mistake(
                    "missing-field",
                    tr("{name} needs {type}", name=name.text, type=field.type),
                    name.span,
                )
            elif attribute.value or name.text.islower():
                raise game.unknown("field", name, [*kind.fields, *game.keywords])
            elif name.text not in game.keywords:
                raise game.unknown("keyword", name, game.keywords)
            else:
                keywords.append(name.text)
            sound += 1
    missing = [name for name in kind.fields if name not in fields and name not in given]
    if missing and sound == len(node.attributes):
        message = tr(
            '"{name}" does not give its {names}', name=node.name.text, names=", ".join(missing)
        )
        game.report("missing-field", message, node.name.span)
    return fields, keywords


def texts(game: Game) -> Iterator[tuple[Origin, Sequence[ast.Node], list[p.Standing]]]:
    """Each keyword's, card's and army's lines, with the list that its standing clauses join."""
    for name, keyword in game.keywords.items():
        yield Origin(p.Layer.KEYWORD, name, keyword=name), keyword.lines, keyword.standing
    for index, card in enumerate(game.cards):
        yield Origin(p.Layer.CARD, f'"{card.name}"', card=index), card.lines, card.standing
    for index, army in enumerate(game.armies):
        yield Origin(p.Layer.KEYWORD, f'"{army.name}"', army=index), army.lines, army.standing


def check_texts(game: Game) -> None:
    if game.has_too_many_cards:
        # The refusal is not to wait for the very work that the limit bounds.
        return
    for origin, lines, standing in texts(game):
        for line in lines:
            with game.attempt():
                if isinstance(line, ast.WhileIn):
                    zone = _open_zone(game, line.zone)
                    for clause in line.body:
                        with game.attempt():
                            standing += overrides.standing(game, origin, clause, zone)
                elif not isinstance(line, (ast.Action, *ast.DESCRIPTIONS)):
                    standing += overrides.standing(game, origin, line, None)
    for card in game.cards:
        with game.attempt():
            _describe(game, card)


def _open_zone(game: Game, name: ast.Name) -> int:
    names = [zone.name for zone in game.zones]
    if name.text not in names:
        raise game.unknown("zone", name, names)
    if game.zones[names.index(name.text)].faces is not p.Audience.ALL:
        message = tr(
            "a card's text cannot be in force in {name}, where not everybody sees it",
            name=name.text,
        )
        raise mistake("hidden-face", message, name.span)
    return names.index(name.text)


def _describe(game: Game, card: CardSymbol) -> None:
    said = set()
    card.print_only = any(isinstance(line, ast.PrintOnly) for line in card.lines)
    for line in card.lines:
        if isinstance(line, ast.Picture):
            wording = p.Wording("picture", "", line.path.text, line.path.span)
        elif isinstance(line, ast.Wording):
            wording = p.Wording(line.what, line.language.text, line.text.text, line.text.span)
        else:
            continue
        what, language = wording.what, wording.language
        if (what, language) in said:
            message = tr("this card has two of {what} {language}", what=what, language=language)
            raise mistake("duplicate", message.strip(), line.span)
        said.add((what, language))
        card.wordings.append(wording)
    scripted = any(not isinstance(line, ast.DESCRIPTIONS) for line in card.lines)
    text = next((each for each in card.wordings if each.what == "text"), None)
    if text and not (scripted or card.print_only or game.files[card.span.file].lost_words):
        hint = tr("write its rule under the text, or add the line: print only")
        raise mistake("no-meaning", tr("nothing says what this text does"), text.span, hint)


def standing_on_each(game: Game) -> Iterator[tuple[p.Standing, ...]]:
    """A keyword's clauses stand on each card that has it, or on all if it can be granted."""
    order = {name: position for position, name in enumerate(game.keywords)}
    granted = {
        name for name, each in game.keywords.items() if each.rule.overrides and each.standing
    }
    for card in game.cards:
        names = sorted(granted.union(card.keywords), key=order.__getitem__)
        shared = [each for name in names for each in game.keywords[name].standing]
        game.out.size.add_entries(len(shared), card.span)
        yield (*shared, *card.standing)
