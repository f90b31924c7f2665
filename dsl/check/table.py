"""Declares options, enumerations, places and kinds: the types of a game."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from dsl import ast, limits
from dsl import code as c
from dsl.check import binders, built_in, expressions, geometry, secrets
from dsl.check.game import Game
from dsl.check.scope import Scope
from dsl.check.symbols import CardSymbol, KindSymbol, Signature
from dsl.check.values import Checked, Value
from dsl.diagnostics import Span, mistake, suggestion
from dsl.program import Option, Parameter
from dsl.trees import walk
from dsl.types import NUMBER, YES_OR_NO, Piece, Type, Values, fits
from dsl.words import tr


def declare_options(game: Game, chosen: Mapping[str, str]) -> None:
    for node, _ in game.declarations(ast.ChoiceOption):
        with game.attempt(node.name, *node.values):
            of = _values(game, node.name.text, node.values)
            value = _option(game, node, of.names, of.names[0], chosen)
            _constant(game, node.name, Value(of, c.Const(of.names.index(value))))
    for number, _ in game.declarations(ast.NumberOption):
        with game.attempt(number.name):
            allowed = range(number.low.value, number.high.value + 1)
            if number.usual.value not in allowed:
                raise mistake(
                    "bad-option", tr("the usual value is out of range"), number.usual.span
                )
            value = _option(game, number, allowed, str(number.usual.value), chosen)
            _constant(game, number.name, Value(NUMBER, c.Const(int(value))))
    known = [option.name for option in game.options]
    for name in sorted(chosen.keys() - known - game.doubtful):
        listed = tr("its options are: {names}", names=", ".join(known)) if known else None
        hint = suggestion(name, known) or listed
        assert game.linked.game
        message = tr("this game has no option {name}", name=name)
        game.report("bad-setting", message, game.linked.game.span, hint)


def _option(
    game: Game,
    node: ast.ChoiceOption | ast.NumberOption,
    allowed: tuple[str, ...] | range,
    default: str,
    chosen: Mapping[str, str],
) -> str:
    name = node.name.text
    value = chosen.get(name, default)
    if isinstance(allowed, range):
        valid = bool(re.fullmatch("[0-9]{1,10}", value)) and int(value) in allowed
        described = tr("a number from {low} to {high}", low=allowed[0], high=allowed[-1])
    else:
        valid, described = value in allowed, tr("one of {names}", names=", ".join(allowed))
    if not valid:
        game.report(
            "bad-setting",
            tr(
                "{name} cannot be {value}: it is {described}",
                name=name,
                value=value,
                described=described,
            ),
            node.span,
        )
        value = default
    game.options.append(Option(name, allowed, default, value, node.span, game.sense(node.span)))
    return value


def _constant(game: Game, name: ast.Name, value: Value) -> None:
    game.claim("constant", name.text, name.span)
    game.constants[name.text] = value


def _values(
    game: Game, name: str, names: Sequence[ast.Name], *, is_place: bool = False, columns: int = 0
) -> Values:
    of = Values(name, tuple(each.text for each in names), is_place, columns)
    for number, each in enumerate(names):
        with game.attempt():
            _constant(game, each, Value(of, c.Const(number)))
    return of


def _type(game: Game, name: ast.Name, of: Type) -> None:
    if name.text.lower() in ("player", "number", "name"):
        raise mistake(
            "duplicate", tr("{name} is already a type of the language", name=name.text), name.span
        )
    game.claim("type", name.text.capitalize(), name.span)
    game.types[name.text.lower()] = of


def declare_values(game: Game) -> None:
    for node, _ in game.declarations(ast.Enumeration):
        with game.attempt(node.name):
            _type(game, node.name, _values(game, node.name.text, node.values))
    for row, _ in game.declarations(ast.NamedPlaces):
        with game.attempt(row.name):
            _places(game, row.name, row.values, len(row.values) if row.in_a_row else 0)
    for grid, origin in game.declarations(ast.Grid):
        with game.attempt(grid.name):
            _grid(Scope(game, origin, grid.name.text), grid)
    for track, origin in game.declarations(ast.Track):
        with game.attempt(track.name):
            _track(Scope(game, origin, track.name.text), track)


def _size(scope: Scope, node: ast.Expr) -> int:
    rules = {rule.name.text for rule, _ in scope.game.declarations(ast.Rule)}
    for part in walk(node, ast.Node):
        if isinstance(part, ast.Name) and part.text in rules:
            hint = tr("a grid's size may depend only on options and on player_count")
            raise mistake(
                "not-constant", tr("this must be known before the game starts"), part.span, hint
            )
    return expressions.constant(scope, node, NUMBER)


def _grid(scope: Scope, node: ast.Grid) -> None:
    game, columns, rows = scope.game, _size(scope, node.columns), _size(scope, node.rows)
    if not (0 < columns <= len(ascii_lowercase) and 0 < rows * columns <= limits.PLACES):
        message = tr("a grid has 1 to 26 columns, and at most {limit} places", limit=limits.PLACES)
        raise mistake("too-large", message, node.span)
    names = [f"{letter}{row + 1}" for row in range(rows) for letter in ascii_lowercase[:columns]]
    place = Values(node.name.text, tuple(names), True, columns)
    _type(game, node.name, place)
    geometry.declare(game, place)
    # With two grids, a name such as a1 is the first one's.
    for number, name in enumerate(names):
        built_in.offer_constant(game, name, Value(place, c.Const(number)))
    game.types.setdefault("edge", geometry.EDGE)
    for number, edge in enumerate(geometry.EDGE.names):
        built_in.offer_constant(game, edge, Value(geometry.EDGE, c.Const(number)))


def _track(scope: Scope, node: ast.Track) -> None:
    game, name, count = scope.game, node.name, _size(scope, node.length)
    if not 0 < count <= limits.PLACES:
        raise mistake(
            "too-large", tr("a row has 1 to {limit} places", limit=limits.PLACES), name.span
        )
    place = Values(name.text, tuple(str(number + 1) for number in range(count)), True, count)
    _type(game, name, place)
    if node.shape == "ring of":
        geometry.declare_ring(game, place)
    else:
        geometry.declare(game, place)
    geometry.declare_numbers(game, place)


def _places(game: Game, name: ast.Name, names: Sequence[ast.Name], columns: int) -> None:
    if len(names) > limits.PLACES:
        raise mistake(
            "too-large", tr("there may be at most {limit} places", limit=limits.PLACES), name.span
        )
    place = _values(game, name.text, names, is_place=True, columns=columns)
    _type(game, name, place)
    if columns:
        geometry.declare(game, place)


def declare_kinds(game: Game) -> None:
    nodes = []
    for node, origin in game.declarations(ast.Kind):
        with game.attempt(node.name, *(field.name for field in node.fields)):
            parent = game.kind(node.parent) if node.parent else None
            _type(game, node.name, NUMBER)  # a stand-in, until all its sorts are known
            index = len(game.kinds)
            back = parent.back if parent else index
            game.kinds.append(KindSymbol(node.name.text, index, back, node.span, parent, {index}))
            nodes.append((node, origin))
            while parent:
                parent.family.add(index)
                parent = parent.parent
    for kind in game.kinds:
        game.types[kind.name.lower()] = Piece(frozenset(kind.family), kind.name)
    game.types.setdefault("piece", game.any_piece)
    game.types.setdefault("card", game.any_piece)
    for kind, (node, origin) in zip(game.kinds, nodes, strict=True):
        if kind.parent:
            kind.fields.update(kind.parent.fields)
            kind.defaults.update(kind.parent.defaults)
        for field in node.fields:
            with game.attempt(field.name):
                _field(Scope(game, origin, kind.name), kind, field)
        game.cards.append(CardSymbol(kind.name, kind.index, kind.span, dict(kind.defaults)))
    for name in dict.fromkeys(name for kind in game.kinds for name in kind.fields):
        with game.attempt():
            _field_property(game, name)


def _field(scope: Scope, kind: KindSymbol, node: ast.Field) -> None:
    game, name = scope.game, node.name.text
    named_after = game.types.get(name.lower())
    of: Type = named_after if isinstance(named_after, Values) else NUMBER
    if node.type:
        of = binders.named_type(game, node.type)
    if of not in (NUMBER, YES_OR_NO) and not isinstance(of, Values):
        message = tr("a card's field is a number, yes or no, or one of some values")
        raise mistake("wrong-type", message, node.span)
    game.claim(f"field of {kind.name}", name, node.span)
    game.declared.setdefault(("field", name), node.span)
    for other in game.kinds:
        if name in other.fields and other.fields[name].type != of:
            message = tr(
                "{name} is {type} on {other}, and must be so here",
                name=name,
                type=other.fields[name].type,
                other=other.name,
            )
            raise mistake("wrong-type", message, node.span)
    kind.fields[name] = Parameter(name, of)
    if node.default:
        kind.defaults[name] = expressions.constant(scope, node.default, of)
    elif of == YES_OR_NO:
        kind.defaults[name] = 0


def field_table(game: Game, name: str) -> int:
    return game.out.table(
        ("field", name), lambda: (card.fields.get(name, 0) for card in game.cards)
    )


def _field_property(game: Game, name: str) -> None:
    kinds = [kind for kind in game.kinds if name in kind.fields]
    of = kinds[0].fields[name].type

    def build(scope: Scope, given: Sequence[Checked], span: Span) -> Value:
        assert isinstance(given[0], Value)
        return Value(of, c.Lookup(field_table(game, name), secrets.face(scope, given[0], span)))

    label = "/".join(kind.name for kind in kinds if kind.parent not in kinds)
    pieces = Piece(frozenset(kind.index for kind in kinds), label)
    add_property(game, name, Signature((pieces,), build, game.declared["field", name]))


def add_property(game: Game, name: str, signature: Signature) -> None:
    """Two properties may share a name if their arguments tell them apart."""
    assert signature.declared
    if not signature.parameters and (earlier := game.declared.get(("constant", name))):
        raise game.duplicate(name, earlier, signature.declared)
    for other in game.properties.get(name, ()):
        same_count = len(other.parameters) == len(signature.parameters)
        if same_count and all(map(fits, other.parameters, signature.parameters)):
            assert other.declared
            raise game.duplicate(name, other.declared, signature.declared)
    game.properties.setdefault(name, []).append(signature)
