"""Checks the statements that move, turn, show, create and remove pieces."""

from collections.abc import Callable
from itertools import product

from attrs import frozen

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import access, assembly, expressions, secrets, selectors, statements
from dsl.check.scope import Scope
from dsl.check.values import Checked, Pile, Statements, Stream, Value
from dsl.diagnostics import Mistake, Span, mistake
from dsl.types import PLAYER, Maybe, Piece, definite
from dsl.words import tr


def check(scope: Scope, node: ast.Statement) -> Statements:
    match node:
        case ast.Move():
            return _move(scope, node)
        case ast.Draw():
            return _draw(scope, node)
        case ast.Swap():
            return _swap(scope, node)
        case ast.Create():
            return _create(scope, node)
        case ast.Shuffle():
            return _shuffle(scope, node)
        case ast.Flip():
            down = int(node.verb == "turn down")
            return _each(scope, node.pieces, lambda piece: [ops.act(c.Op.FLIP, piece, down)])
        case ast.Reveal():
            return _show(scope, node.pieces, None)
        case ast.Look():
            return _show(scope, node.pieces, expressions.player(scope, node.player, node.span))
        case ast.TakeControl():
            player = expressions.player(scope, node.player, node.span)
            return _each(scope, node.pieces, lambda piece: [ops.act(c.Op.CONTROL, piece, player)])
    assert isinstance(node, ast.Remove)
    return _each(scope, node.pieces, lambda piece: [ops.act(c.Op.REMOVE, piece)])


def _pieces(scope: Scope, node: ast.Expr) -> tuple[Checked, Piece]:
    checked = expressions.one_or_many(scope, node, scope.game.any_piece)
    of = checked.element if isinstance(checked, Stream) else definite(checked.type)
    assert isinstance(of, Piece)
    return checked, of


def _may_touch(scope: Scope, piece: c.Expr) -> c.Expr:
    guarded = frozenset(index for index, zone in enumerate(scope.game.zones) if zone.untouchable)
    if not guarded or scope.origin.layer < p.Layer.KEYWORD:
        return ops.YES
    return ops.negate(selectors.in_zones(scope, piece, guarded))


def _visit(
    scope: Scope, checked: Checked, span: Span, change: Callable[[c.Expr], Statements]
) -> Statements:
    return statements.for_all(
        scope, checked, span, lambda piece: ops.when(_may_touch(scope, piece), change(piece))
    )


def _each(scope: Scope, node: ast.Expr, change: Callable[[c.Expr], Statements]) -> Statements:
    return _visit(scope, _pieces(scope, node)[0], node.span, change)


def _show(scope: Scope, node: ast.Expr, player: c.Expr | None) -> Statements:
    checked, _ = _pieces(scope, node)
    eyes = ops.binary("<<", 1, player) if player else c.Const(p.ALL_EYES)
    secrets.disclose(scope, node, checked, to_all=player is None)
    return _visit(scope, checked, node.span, lambda piece: [ops.act(c.Op.SHOW, piece, eyes)])


def _pile(scope: Scope, node: ast.Expr) -> Pile:
    checked = expressions.check(scope, node)
    if not isinstance(checked, Stream) or checked.pile is None:
        raise expressions.wrong_type(scope, node.span, checked.type, tr("a zone"))
    return checked.pile


def _one_instance(scope: Scope, pile: Pile, span: Span) -> c.Expr:
    zone = scope.game.zones[pile.zone]
    if (zone.place and not pile.place) or (zone.holder is not p.Holder.TABLE and not pile.holder):
        raise _say_which(zone, span)
    return selectors.instance(zone, pile.holder, pile.place)


def _say_which(zone: p.Zone, span: Span) -> Mistake:
    message = tr("there is more than one {zone}: say which", zone=zone.name)
    return mistake("wrong-arguments", message, span)


@frozen
class _Destination:
    """A zone to put pieces in. If no player is named, each piece goes to its owner's, or if it
    is nobody's, to its controller's."""

    scope: Scope
    pile: Pile
    span: Span

    @classmethod
    def of(cls, scope: Scope, node: ast.Expr, pieces: Piece, before: Statements) -> "_Destination":
        pile = _pile(scope, node)
        zone = scope.game.zones[pile.zone]
        if (zone.place and not pile.place) or (zone.holder is p.Holder.PIECE and not pile.holder):
            raise _say_which(zone, node.span)
        if not zone.kinds & pieces.kinds:
            raise mistake(
                "wrong-type",
                tr("{zone} does not hold {pieces}", zone=zone.name, pieces=pieces),
                node.span,
            )
        holder = pile.holder and scope.locals.keep(pile.holder, before)
        place = pile.place and scope.locals.keep(pile.place, before)
        return cls(scope, Pile(pile.zone, holder, place), node.span)

    @property
    def zone(self) -> p.Zone:
        return self.scope.game.zones[self.pile.zone]

    def holder(self, owner: c.Expr) -> c.Expr | None:
        if self.zone.holder is p.Holder.PLAYER and self.pile.holder is None:
            return c.Present(owner, self.scope.site(self.span))
        return self.pile.holder

    def instance(self, owner: c.Expr) -> c.Expr:
        return selectors.instance(self.zone, self.holder(owner), self.pile.place)

    def has_room(self, owner: c.Expr) -> c.Expr:
        limit = self.scope.game.zone_limits.get(self.pile.zone)
        if limit is None:
            return ops.YES
        most = c.Call(limit, (self.holder(owner) or ops.ZERO,))
        return ops.binary("<", c.Size(c.Contents(self.instance(owner))), most)

    def holds(self, card: c.Expr, of: Piece) -> c.Expr:
        kinds = self.zone.kinds
        return ops.YES if of.kinds <= kinds else selectors.card_is_of(self.scope, card, kinds)

    def put(
        self, piece: c.Expr, of: Piece, *, bottom: bool = False, down: bool = False
    ) -> Statements:
        """Moves a piece here, if the zone holds its kind and has room."""
        owner: c.Expr = c.About(c.Fact.OWNER, piece)
        if self.scope.game.table_cards:
            owner = ops.conditional(ops.exists(owner), owner, c.About(c.Fact.CONTROLLER, piece))
        room = self.has_room(owner)
        if room != ops.YES:
            stays = ops.equal(c.About(c.Fact.ZONE, piece), self.instance(owner))
            room = ops.logic("or", room, stays)
        site = self.scope.site(self.span)
        move = ops.act(c.Op.MOVE, piece, self.instance(owner), int(bottom), int(down), site=site)
        return ops.when(ops.logic("and", self.holds(c.About(c.Fact.CARD, piece), of), room), [move])

    def type_of(self, pieces: Piece) -> Piece:
        secrecy = secrets.secrecy_of(self.scope, self.zone, self.pile.holder)
        return Piece(pieces.kinds, pieces.name, secrecy)


def _move(scope: Scope, node: ast.Move) -> Statements:
    checked, of = _pieces(scope, node.pieces)
    before: Statements = []
    to = _Destination.of(scope, node.zone, of, before)
    down, bottom = node.face_down is not None, node.position == "to bottom of"
    if down and isinstance(node.pieces, ast.Name):
        _check_not_shown(scope, node.pieces)
    if to.zone.faces is p.Audience.ALL and not down and isinstance(checked, Value):
        secrets.disclose(scope, node.pieces, checked, to_all=True)
    return before + _visit(
        scope, checked, node.span, lambda piece: to.put(piece, of, bottom=bottom, down=down)
    )


def _check_not_shown(scope: Scope, piece: ast.Name) -> None:
    action = scope.step and scope.step.node
    if isinstance(action, ast.Action) and not action.secret:
        if any(each.name.text == piece.text for each in action.parameters):
            message = tr(
                "playing {action} shows everybody its {piece}",
                action=action.name.text,
                piece=piece.text,
            )
            raise mistake("hidden-face", message, piece.span, tr("declare it as: secret action"))


def _draw(scope: Scope, node: ast.Draw) -> Statements:
    game = scope.game
    source = _pile(scope, node.source)
    zone, instance = game.zones[source.zone], _one_instance(scope, source, node.source.span)
    if node.name and node.count:
        raise mistake("misplaced", tr("only a single draw can be given a name"), node.name.span)
    of = Piece(zone.kinds, "piece")
    before: Statements = []
    pile = scope.locals.keep(instance, before)
    to = _Destination.of(scope, node.zone, of, before)
    drawn = scope.locals.new()
    chance = assembly.add(game.out.chances, p.Chance(of, scope.site(node.span)))
    possible = ops.binary(">", c.Size(c.Contents(pile)), 0)
    if to.zone.holder is not p.Holder.PLAYER or to.pile.holder:
        possible = ops.logic("and", possible, to.has_room(ops.NOTHING))
    one = [
        c.Pick(c.Drawable(pile), chance),
        c.Assign(drawn.slot, c.Result()),
        *to.put(drawn, of),
    ]
    if node.name:
        scope.names[node.name.text] = Value(Maybe(to.type_of(of)), drawn)
        before.append(c.Assign(drawn.slot, ops.NOTHING))
    if node.count is None:
        return before + ops.when(possible, one)
    count = expressions.number(scope, node.count)
    return before + statements.times(scope, count, node.span, ops.when(possible, one, [c.Break()]))


def _swap(scope: Scope, node: ast.Swap) -> Statements:
    """Both move or neither does, and a full zone is no obstacle."""
    body: Statements = []
    wanted = Maybe(scope.game.any_piece)
    pair = [
        scope.locals.keep(expressions.typed(scope, each, wanted).code, body)
        for each in (node.first, node.second)
    ]
    piles = [c.About(c.Fact.ZONE, piece) for piece in pair]
    swap: Statements = []
    places = [scope.locals.keep(pile, swap) for pile in piles]
    for piece, place in zip(pair, reversed(places), strict=True):
        swap.append(
            ops.act(
                c.Op.MOVE, piece, place, 0, c.About(c.Fact.DOWN, piece), site=scope.site(node.span)
            )
        )
    tests = [ops.exists(piece) for piece in pair] + [_may_touch(scope, piece) for piece in pair]
    tests += [ops.binary("!=", pile, p.GONE) for pile in piles]
    tests += [_could_replace(scope, *pair), _could_replace(scope, *pair[::-1])]
    return body + ops.when(ops.all_of(tests), swap)


def _could_replace(scope: Scope, piece: c.Expr, other: c.Expr) -> c.Expr:
    """Whether the zone that `other` is in holds the kind of `piece`."""
    game = scope.game
    kinds = game.out.table("kind", lambda: (card.kind for card in game.cards))
    pairs = product(game.zones, range(len(game.kinds)))
    held = game.out.table("held", lambda: (kind in zone.kinds for zone, kind in pairs))
    zone = selectors.of_instance(scope, "zone", other, lambda pile: pile.zone)
    kind = c.Lookup(kinds, c.About(c.Fact.CARD, piece))
    return c.Lookup(held, ops.offset(kind, zone, len(game.kinds)))


def _shuffle(scope: Scope, node: ast.Shuffle) -> Statements:
    pile = _pile(scope, node.zone)
    zone = scope.game.zones[pile.zone]
    if not zone.is_deck:
        raise mistake("wrong-type", tr("{zone} is not a deck", zone=zone.name), node.zone.span)
    return [ops.act(c.Op.SHUFFLE, _one_instance(scope, pile, node.zone.span))]


def _original(scope: Scope, node: ast.Name | ast.Text | ast.CopyOf) -> tuple[c.Expr, Piece]:
    game = scope.game
    if isinstance(node, ast.CopyOf):
        checked = access.check(scope, node.piece)
        piece = expressions.convert(scope, checked, game.any_piece, node.span)
        assert isinstance(piece.type, Piece)
        return secrets.face(scope, piece, node.span), piece.type
    if isinstance(node, ast.Name):
        card = game.kind(node).index
    else:
        selectors.card_name(scope, node)
        card = game.nearest_card(game.cards_named[node.text], node.span)
    kind = game.cards[card].kind
    return c.Const(card), Piece(frozenset([kind]), game.kinds[kind].name)


def _create(scope: Scope, node: ast.Create) -> Statements:
    body: Statements = []
    created = scope.locals.new()
    for original in node.originals:
        card, of = _original(scope, original)
        to = _Destination.of(scope, node.zone, of, body)
        owner = _owner(scope, node, to)
        down, site = int(node.face_down is not None), scope.site(node.span)
        create = ops.act(c.Op.CREATE, card, owner, to.instance(owner), down, site=site)
        possible = ops.logic("and", to.holds(card, of), to.has_room(owner))
        made = [create, c.Assign(created.slot, c.Result())]
        body += ops.when(possible, made, [c.Assign(created.slot, ops.NOTHING)])
        if node.name:
            known = Piece(of.kinds, of.name)
            scope.names[node.name.text] = Value(
                known if possible == ops.YES else Maybe(known), created
            )
    return body


def _owner(scope: Scope, node: ast.Create, to: _Destination) -> c.Expr:
    """The player named, else the one whose zone it is, else you, else nobody."""
    if node.owner:
        return expressions.typed(scope, node.owner, Maybe(PLAYER)).code
    if to.pile.holder and to.zone.holder is p.Holder.PLAYER:
        return to.pile.holder
    if to.pile.holder:
        return c.About(c.Fact.OWNER, to.pile.holder)
    if to.zone.holder is p.Holder.PLAYER or scope.knows("you"):
        return scope.you(node.span)
    return ops.NOTHING
