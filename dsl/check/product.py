"""Makes the Program of a game in which no error was found."""

from dsl import ast
from dsl import code as c
from dsl import program as p
from dsl.check import (
    cards,
    dispatch,
    events,
)
from dsl.check.game import Game
from dsl.check.symbols import RuleSymbol, StepSymbol
from dsl.finish.blocks import split
from dsl.finish.budget import bounded


def program_of(game: Game, heading: ast.Game) -> p.Program:
    code, out = _code(game), game.out
    return p.Program(
        title=heading.title.text,
        player_counts=game.player_counts,
        players=game.players,
        options=tuple(game.options),
        kinds=tuple(
            p.Kind(
                each.name,
                each.back,
                tuple(each.fields.values()),
                each.starts_in.get(p.Holder.PLAYER, each.starts_in.get(p.Holder.TABLE)),
                each.starts_in.get(p.Holder.TABLE),
                each.span,
                each.parent.index if each.parent else None,
            )
            for each in game.kinds
        ),
        cards=tuple(
            p.Card(
                each.name,
                each.kind,
                each.fields,
                tuple(each.keywords),
                tuple(each.wordings),
                each.print_only,
                standing,
                each.span,
            )
            for each, standing in zip(game.cards, cards.standing_on_each(game), strict=True)
        ),
        armies=tuple(
            p.Army(
                each.name,
                tuple(each.cards.items()),
                tuple(each.standing),
                each.span,
                game.sense(each.span),
            )
            for each in game.armies
        ),
        table_cards=tuple(game.table_cards.items()),
        player_cards=tuple(game.player_cards.items()),
        zones=tuple(game.zones),
        variables=tuple(game.variables),
        layout=_layout(game),
        code=code,
        main=game.main,
        tables=tuple(out.tables),
        lists=tuple(out.lists),
        sites=tuple(out.sites),
        messages=tuple(out.messages),
        offers=tuple(out.offers),
        chances=tuple(out.chances),
        rules=tuple(_rule(game, symbol) for symbol in game.named),
        clauses=tuple(out.clauses),
        needs=tuple(out.needs),
        invariants=tuple(out.invariants),
        requirements=tuple(out.requirements),
        scenarios=tuple(out.scenarios),
        glosses=tuple(
            p.Gloss(block.section, block.subject.text, line.key.text, line.texts, line.span)
            for block, _ in game.declarations(ast.Glossary)
            for line in block.lines
        ),
    )


def _code(game: Game) -> c.Code:
    for symbol in game.named:
        if isinstance(symbol, StepSymbol):
            events.build(game, symbol)
    events.build_endings(game)
    events.build_going_out(game)
    values = list(game.overridable_values())
    for rule in values:
        dispatch.build(game, rule)
    code = c.Code(tuple(game.out.functions), tuple(game.out.procedures))
    code = bounded(code, {rule.function: rule.base for rule in values if rule.overrides})
    runs = [step.code for each in game.out.scenarios for step in each.steps if step.sort == "run"]
    return split(code, [game.main, *runs])


def _rule(game: Game, symbol: RuleSymbol | StepSymbol) -> p.Rule:
    is_step = isinstance(symbol, StepSymbol)
    value = symbol.permitted if isinstance(symbol, StepSymbol) else symbol
    sort = "keyword" if symbol.name in game.keywords else getattr(symbol, "sort", "rule")
    return p.Rule(
        name=symbol.name,
        sort=sort,  # type: ignore[arg-type]
        parameters=symbol.parameters,
        result=symbol.result,
        function=value.function if value else None,
        procedure=getattr(symbol, "procedure", None) if is_step else None,
        fixed=symbol.fixed,
        reason=value.reason if value else None,
        layer=symbol.origin.layer,
        span=symbol.span,
        sense=game.sense(symbol.span),
    )


def _layout(game: Game) -> p.Layout:
    held = sum(zone.holder is p.Holder.PIECE for zone in game.zones)
    return p.Layout(
        cells=tuple(game.cells),
        piece_cells=tuple(game.piece_cells),
        zones=len(game.instances) - held * game.capacity,
        piece_zones=held,
        pieces=game.capacity,
        hooks=len(game.out.hooks),
        instances=tuple(game.instances),
    )
