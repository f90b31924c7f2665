"""Checks `as referee:`, under which a rulebook reads hidden faces and announces what it finds."""

from attrs import evolve

from dsl import ast, ops
from dsl import code as c
from dsl import program as p
from dsl.check import statements, steps
from dsl.check.scope import Eye, Scope
from dsl.check.values import Statements
from dsl.diagnostics import mistake
from dsl.trees import walk
from dsl.words import tr

# None of these can pause the game or leave the block, so no hidden value outlives it.
_ALLOWED = (ast.Set, ast.Gain, ast.Say, ast.Let, ast.If, ast.Otherwise, ast.Guarded, ast.ForEach)


def check(scope: Scope, node: ast.As) -> Statements:
    if scope.origin.layer >= p.Layer.KEYWORD:
        hint = tr("reveal it first, or look at it and then choose")
        raise mistake("hidden-face", tr("a card cannot ask the referee"), node.player.span, hint)
    for line in node.body:
        for each in walk(line, ast.Statement):
            runs_a_step = isinstance(each, ast.Let) and steps.is_run_by(scope, each)
            if runs_a_step or not isinstance(each, _ALLOWED):
                hint = tr("set a variable here, and act on it afterwards")
                message = tr("the referee only looks, and announces with set, gain, lose or say")
                raise mistake("misplaced", message, each.span, hint)
    body = statements.block(evolve(scope.inner(), eye=Eye.REFEREE), node.body)
    return [ops.act(c.Op.EYE, p.REFEREE_EYE), *body, ops.act(c.Op.EYE, p.PUBLIC_EYE)]
