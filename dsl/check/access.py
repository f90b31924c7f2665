"""Checks names and properties. `f(a, b)`, `f of a at b` and `your f at b` are one thing."""

from collections.abc import Sequence

from attrs import define, evolve

from dsl import ast, ops
from dsl import code as c
from dsl.check import binders, expressions, selectors, streams
from dsl.check.scope import Scope
from dsl.check.symbols import Signature
from dsl.check.values import Checked, Statements, Stream, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.types import (
    ARMY,
    NUMBER,
    PLAYER,
    YES_OR_NO,
    Many,
    Maybe,
    Piece,
    Type,
    Values,
    definite,
    fits,
    optional,
)
from dsl.words import all_of, tr

Argument = tuple[Checked, Span]
PIECES_AT = "... at"

# What those who know spreadsheets or programming expect to find.
_IN_OTHER_WORDS = {
    "abs": "highest of [a, -a]",
    "count": "number of ...",
    "false": "no",
    "max": "highest of [a, b]",
    "min": "lowest of [a, b]",
    "none": "nothing",
    "random": "pick roll from 1 to 6 at random",
    "true": "yes",
}


@define
class _Where:
    """A `where` on its way to the innermost collection of its chain."""

    condition: ast.Expr | None


def check(scope: Scope, node: ast.Expr) -> Checked:
    if not isinstance(node, ast.Filtered):
        return _chain(scope, plain(scope, node), _Where(None))
    where = _Where(node.where)
    result = _chain(scope, plain(scope, node.collection), where)
    if where.condition:
        raise expressions.wrong_type(scope, node.collection.span, result.type, tr("a collection"))
    return result


def plain(scope: Scope, node: ast.Expr) -> ast.Expr:
    """Rewrites `your` as a call, and gives an `at` to the innermost name that takes a place."""
    if isinstance(node, ast.Your):
        you = ast.Name(node.span, "you")
        if isinstance(node.subject, ast.Call):
            return ast.Call(node.span, node.subject.name, (you, *node.subject.arguments))
        return ast.Call(node.span, node.subject, (you,))
    if not isinstance(node, ast.At):
        return node
    placed = _place(scope, node.subject, node)
    if placed is None:
        _chain(scope, plain(scope, node.subject), _Where(None))
        message = tr(
            "{text} does not depend on a place", text=scope.game.excerpt(node.subject.span)
        )
        raise mistake("wrong-arguments", message, node.span)
    return placed


def _place(scope: Scope, node: ast.Expr, at: ast.At) -> ast.Expr | None:
    node = plain(scope, node)
    span = evolve(node.span, end_line=at.span.end_line, end_column=at.span.end_column)
    if isinstance(node, ast.Among):
        inner = _place(scope, node.collection, at)
        return inner and ast.Among(span, node.sort, inner)
    if isinstance(node, ast.Text):
        return ast.Among(span, node, pieces_at(at.place))
    if isinstance(node, ast.Of) and (inner := _place(scope, node.subject, at)):
        return ast.Of(span, node.name, inner)
    parts = call_parts(node)
    if parts is None or (isinstance(node, ast.Name) and scope.knows(node.text)):
        return None
    name, arguments = parts
    lists = [each.parameters for each in _own_signatures(scope, name)]
    if step := scope.game.steps.get(name.text):
        lists.append(tuple(each.type for each in step.parameters))
    if not (lists or (isinstance(node, ast.Name) and scope.game.constant(node))):
        lists = [each.parameters for each in _signatures(scope, name)]
    for types in lists:
        if len(types) == len(arguments) + 1 and getattr(types[-1], "is_place", False):
            return ast.Call(span, name, (*arguments, at.place))
    return None


def pieces_at(place: ast.Expr) -> ast.Call:
    """The pieces in play at a place, under a name that no game can take for its own."""
    return ast.Call(place.span, ast.Name(place.span, PIECES_AT), (place,))


def call_parts(node: ast.Expr) -> tuple[ast.Name, tuple[ast.Expr, ...]] | None:
    """The name and the arguments, if the plain `node` is a use of a name."""
    if isinstance(node, ast.Name):
        return node, ()
    if isinstance(node, ast.Of):
        return node.name, (node.subject,)
    return (node.name, node.arguments) if isinstance(node, ast.Call) else None


def _chain(scope: Scope, node: ast.Expr, where: _Where) -> Checked:
    result: Checked
    match node:
        case ast.Name():
            result = _name(scope, node)
        case ast.Text():
            result = _quoted(scope, node)
        case ast.Among():
            result = _among(scope, node)
        case ast.Of():
            subject = _chain(scope, plain(scope, node.subject), where)
            result = apply(scope, node.name, [(subject, node.subject.span)], node.span)
        case ast.Call():
            result = apply(scope, node.name, arguments(scope, node.arguments), node.span)
        case ast.Extreme():
            result = _extreme(scope, node)
        case ast.Any():
            message = tr("'any' belongs in an override or an event")
            raise mistake("misplaced", message, node.span, tr("write: there is a ... where ..."))
        case _:
            result = expressions.check(scope, node)
    if where.condition and isinstance(result, Stream):
        condition, where.condition = where.condition, None
        return binders.restrict(scope, result, condition, result.noun)
    return result


def arguments(scope: Scope, nodes: Sequence[ast.Expr]) -> list[Argument]:
    checked = []
    for node in nodes:
        with scope.game.attempt():
            checked.append((expressions.check(scope, node), node.span))
    if len(checked) < len(nodes):
        raise Mistake
    return checked


def _name(scope: Scope, name: ast.Name) -> Checked:
    if found := scope.find(name) or scope.game.constant(name):
        return found
    if name.text == "you":
        scope.you(name.span)
    if name.text == "this":
        raise mistake("misplaced", tr("only a card or a keyword has a 'this'"), name.span)
    return apply(scope, name, [], name.span)


def _quoted(scope: Scope, name: ast.Text) -> Checked:
    game = scope.game
    if name.text not in game.cards_named and any(each.name == name.text for each in game.armies):
        return Value(ARMY, c.Const(selectors.army(scope, name)))
    selectors.card_name(scope, name)
    kinds = frozenset(game.cards[card].kind for card in game.cards_named[name.text])
    pieces = Piece(kinds, game.kinds[min(kinds)].name)
    if not any(zone.in_play and zone.kinds & kinds for zone in game.zones):
        return evolve(streams.listing(scope.locals, pieces, [], c.NO_SITE), single=True)
    return selectors.named(scope, name, selectors.in_play(scope, pieces, None, name.span))


def _among(scope: Scope, node: ast.Among) -> Stream:
    game = scope.game
    stream = expressions.collection(scope, node.collection)
    noun = game.plural(node.sort.text) if isinstance(node.sort, ast.Name) else "piece"
    if noun is None:
        raise game.unknown("plural", node.sort, (name + "s" for name in game.types))
    wanted = game.types[noun] if isinstance(node.sort, ast.Name) else game.any_piece
    if not fits(stream.element, wanted):
        raise expressions.wrong_type(scope, node.collection.span, stream.type, Many(wanted))
    if isinstance(node.sort, ast.Text):
        return selectors.named(scope, node.sort, stream)
    if isinstance(wanted, Piece):
        stream = selectors.of_kind(scope, stream, wanted, node.sort.span)
    return evolve(stream, noun=noun)


def _extreme(scope: Scope, node: ast.Extreme) -> Stream:
    """All the members that tie for the highest, or the lowest, value of a property."""
    stream = expressions.collection(scope, node.collection)
    item, best = scope.locals.new(), scope.locals.new()
    own = apply(
        scope, node.measure, [(Value(stream.element, item), node.collection.span)], node.span
    )
    of = definite(own.type)
    value = expressions.convert(
        scope, own, of if isinstance(of, Values) else NUMBER, node.measure.span
    )
    values = streams.mapped(scope.locals, stream, item, value)
    find = c.Assign(best.slot, streams.extreme(scope.locals, values, highest="highest" in node.end))
    return streams.only_if(
        streams.where(stream, item, ops.equal(value.code, best)), [find], ops.YES
    )


def _own_signatures(scope: Scope, name: ast.Name) -> list[Signature]:
    game = scope.game
    found = [e for e in game.properties.get(name.text, ()) if game.reaches(e.declared, name)]
    noun = game.plural(name.text)
    return found + _plural_signatures(scope, noun) if noun and game.has_type(noun) else found


def _signatures(scope: Scope, name: ast.Name) -> list[Signature]:
    """A game's own properties come first, so that a new built-in one breaks no file. One that
    stands alone is hidden altogether, since it would change what `card is name` asks."""
    game, own = scope.game, _own_signatures(scope, name)
    built_in = game.built_in.get(name.text, [])
    if (noun := game.plural(name.text)) and not game.has_type(noun):
        built_in = _plural_signatures(scope, noun)
    return own + [each for each in built_in if each.parameters or not own]


def _plural_signatures(scope: Scope, noun: str) -> list[Signature]:
    """`fields`, and for pieces in play also `your units`, `units at left` and both."""
    of = scope.game.types[noun]

    def build(scope: Scope, given: Sequence[Checked], span: Span) -> Stream:
        values = {each.type == PLAYER: each for each in given if isinstance(each, Value)}
        if not isinstance(of, Piece):
            return evolve(selectors.every(scope, of, span), noun=noun)
        stream = selectors.in_play(scope, of, values.get(False), span)
        if True in values:
            stream = selectors.controlled_by(stream, values[True].code)
        return evolve(stream, noun=noun)

    lists: list[tuple[Type, ...]] = [()]
    if isinstance(of, Piece):
        places = [t for t in scope.game.types.values() if isinstance(t, Values) and t.is_place]
        lists += [(PLAYER,), *((t,) for t in places), *((PLAYER, t) for t in places)]
    return [Signature(each, build) for each in lists]


def is_property(scope: Scope, name: ast.Name) -> bool:
    return bool(_signatures(scope, name))


def is_value(scope: Scope, name: ast.Name) -> bool:
    """Whether the name means something when it stands alone."""
    alone = any(not each.parameters for each in _signatures(scope, name))
    return alone or scope.knows(name.text) or scope.game.constant(name) is not None


def is_predicate(scope: Scope, name: ast.Name) -> bool:
    """Whether `x is name` asks a property of x, as `x is empty` does."""
    return is_property(scope, name) and not is_value(scope, name)


def _accepts(wanted: Type, given: Checked) -> bool:
    if isinstance(given, Stream) and not isinstance(wanted, Many):
        return fits(given.element, wanted)
    return fits(given.type, wanted)


def apply(scope: Scope, name: ast.Name, given: Sequence[Argument], span: Span) -> Checked:
    game = scope.game
    signatures = _signatures(scope, name)
    for signature in signatures:
        wanted = signature.parameters
        if len(wanted) == len(given) and all(map(_accepts, wanted, (each for each, _ in given))):
            return _build(scope, signature, list(given), span)
    if name.text in game.doubtful:
        raise Mistake
    if not signatures and name.text in game.steps:
        hint = tr("put it on a line of its own, or write: let name = ...")
        raise mistake(
            "wrong-type", tr("{name} is something to do, not a value", name=name.text), span, hint
        )
    if not signatures and name.text in _IN_OTHER_WORDS:
        hint = tr("write: {words}", words=_IN_OTHER_WORDS[name.text])
        raise mistake(
            "unknown-name", tr("nothing is called {name} here", name=name.text), name.span, hint
        )
    if not given and name.text in game.types:
        hint = tr(
            "'there is' and 'every' name it only inside their own clause; to name one for the "
            "lines below, write: choose {name} in ..., or: for each {name} in ...",
            name=name.text,
        )
        message = tr("it is not clear which {name} is meant", name=name.text)
        raise mistake("unknown-name", message, name.span, hint)
    if not signatures:
        known = [*game.properties, *game.built_in, *(each + "s" for each in game.types)]
        raise game.unknown("name", name, [*known, *scope.visible_names(), *game.constants])
    if len(signatures) == 1 and len(signatures[0].parameters) == len(given):
        for of, (each, at) in zip(signatures[0].parameters, given, strict=True):
            if not _accepts(of, each):
                raise expressions.wrong_type(scope, at, each.type, of)
    forms = " / ".join(dict.fromkeys(describe(each.parameters) for each in signatures))
    found = describe([each.type for each, _ in given])
    message = tr(
        "{name} takes {forms}; here it is given {found}", name=name.text, forms=forms, found=found
    )
    whose = not given and any(each.parameters == (PLAYER,) for each in signatures)
    advice = tr("say whose: your {name}, or {name} of ...", name=name.text) if whose else None
    raise mistake("wrong-arguments", message, span, advice)


def describe(types: Sequence[Type]) -> str:
    return all_of(types) or tr("no arguments")


def _build(scope: Scope, signature: Signature, given: list[Argument], span: Span) -> Checked:
    """Applies a property to each of a collection, and carries `nothing` through."""
    for position, (wanted, (each, at)) in enumerate(zip(signature.parameters, given, strict=True)):
        if isinstance(wanted, Many):
            continue
        argument = expressions.narrowed(scope, each)
        if isinstance(argument, Value) and not isinstance(argument.type, Maybe):
            continue
        item = scope.locals.new()
        of = argument.element if isinstance(argument, Stream) else definite(argument.type)
        given[position] = (Value(of, item), at)
        result = _build(scope, signature, list(given), span)
        if isinstance(argument, Stream):
            return streams.mapped(scope.locals, argument, item, result)
        given[position] = (Value(of, c.Present(argument.code, scope.site(at))), at)
        insistent = _build(scope, signature, given, span)
        return _unless_nothing(scope, [c.Assign(item.slot, argument.code)], item, result, insistent)
    return signature.build(scope, [each for each, _ in given], span)


def _unless_nothing(
    scope: Scope, before: Statements, item: c.Local, result: Checked, insistent: Checked
) -> Checked:
    """A property of nothing is nothing, no, or empty. Only a number, or a change, is a fault."""
    present = ops.exists(item)
    if isinstance(result, Stream):
        rows = result.source
        # Where a table's first row is empty, it can stand for nothing, and no row is copied.
        if isinstance(rows, c.Listed) and not scope.game.out.lists[rows.table][0]:
            index = ops.do(before, ops.conditional(present, rows.index, ops.ZERO))
            return streams.over(scope.locals, result.element, c.Listed(rows.table, index))
        pile = insistent.pile if isinstance(insistent, Stream) else None
        return evolve(streams.only_if(result, before, present), pile=pile)
    assert isinstance(insistent, Value)
    if result.type == NUMBER:
        return insistent
    otherwise = ops.NO if result.type == YES_OR_NO else ops.NOTHING
    code = ops.do(before, ops.conditional(present, result.code, otherwise))
    return Value(optional(result.type), code, insistent.cell)
