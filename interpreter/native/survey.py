"""What the C printer has to know about the code as a whole, before it prints any of it."""

from collections.abc import Iterable, Iterator

from attrs import evolve, frozen

from dsl import code as c
from dsl import program as p
from dsl.finish.graph import nodes
from dsl.finish.optimise import optimise
from dsl.trees import rebuild
from interpreter.estimates import estimate_of

# A frame starts with its procedure, the block that its caller goes on at, and the caller's frame.
FRAME_HEAD = 3
# A list in a frame is a Vector: its start, count and capacity.
_VECTOR = 3

_HARMLESS = {c.Op.MARK, c.Op.EYE, c.Op.SHOW, *c.ONLY_LOGGED}


@frozen
class FrameShape:
    """`places` has the offset of each local. The entry that a loop is at never outlives its block,
    so the places of those in `entries` stay unused."""

    places: dict[int, int]
    entries: frozenset[int]
    size: int


@frozen
class Survey:
    """`functions` and `bodies` (by procedure) leave out what can never run. `asked` are the
    functions that Python may call. The procedures in `rearranging` may change a zone or a hook."""

    code: c.Code
    functions: tuple[int, ...]
    asked: tuple[int, ...]
    bodies: dict[int, tuple[c.Node, ...]]
    blocks: dict[int, list[int]]
    frames: dict[int, FrameShape]
    rearranging: frozenset[int]
    entry_widths: tuple[int, ...]
    move_width: int
    creates: bool
    requires: bool

    def rearranges(self, body: Iterable[c.Node]) -> bool:
        return any(_rearranges(each, self.rearranging) for each in nodes(body))


def survey(program: p.Program) -> Survey:
    code = optimise(_with_few_traces(program.code), traced=True)
    blocks: dict[int, list[int]] = {}
    for index, block in enumerate(code.blocks):
        blocks.setdefault(block.procedure, []).append(index)
    steps = [step for scenario in program.scenarios for step in scenario.steps]
    estimate = estimate_of(program)
    asked = {step.code for step in steps if step.sort == "holds"}
    asked |= set() if estimate is None else {estimate}
    started = {program.main, *(step.code for step in steps if step.sort == "run")}
    bodies = _reachable_procedures(code, blocks, started)
    everything = [node for body in bodies.values() for node in body]
    widths = [int(c.Slot.CAPTURED)] * program.layout.hooks
    for hook, width in _attachments(everything):
        widths[hook] = max(widths[hook], width)
    return Survey(
        code,
        _reachable_functions(code, {*asked, *_called(everything)}),
        tuple(sorted(asked)),
        bodies,
        blocks,
        {n: _frame(code.procedures[n], body) for n, body in bodies.items() if n in blocks},
        _rearranging(bodies),
        tuple(widths),
        1 + max((len(offer.parameters) for offer in program.offers), default=0),
        any(isinstance(each, c.Act) and each.op is c.Op.CREATE for each in everything),
        any(isinstance(each, c.Offer) and each.required != c.Const(0) for each in everything),
    )


def _with_few_traces(code: c.Code) -> c.Code:
    """Keeps only the notes that a clause applies, by which a card's effects are counted."""

    def cleaned(node: c.Node) -> c.Node:
        if isinstance(node, c.Const | c.Local):
            return node
        if not isinstance(node, c.Trace):
            return rebuild(node, c.Node, cleaned)
        if node.note is c.Note.APPLY and not isinstance(node.arguments[0], c.Const):
            return evolve(node, arguments=node.arguments[:1])
        # The optimiser drops an If that is never true.
        return c.If(c.Const(0), ())

    return c.Code(
        tuple(rebuild(each, c.Node, cleaned) for each in code.functions),
        tuple(rebuild(each, c.Node, cleaned) for each in code.procedures),
        tuple(rebuild(each, c.Node, cleaned) for each in code.blocks),
    )


def _reachable_procedures(
    code: c.Code, blocks: dict[int, list[int]], roots: set[int]
) -> dict[int, tuple[c.Node, ...]]:
    found: dict[int, tuple[c.Node, ...]] = {}
    pending = list(roots)
    while pending:
        if (index := pending.pop()) not in found:
            in_blocks = (line for n in blocks.get(index, ()) for line in code.blocks[n].body)
            found[index] = tuple(nodes([*code.procedures[index].body, *in_blocks]))
            pending += [each.procedure for each in found[index] if isinstance(each, c.Run)]
    return dict(sorted(found.items()))


def _called(among: Iterable[c.Node]) -> set[int]:
    return {each.function for each in among if isinstance(each, c.Call)}


def _reachable_functions(code: c.Code, roots: set[int]) -> tuple[int, ...]:
    found: set[int] = set()
    while roots:
        found.add(index := roots.pop())
        function = code.functions[index]
        fallback = set() if function.fallback is None else {function.fallback}
        roots |= (_called(nodes([function.value])) | fallback) - found
    return tuple(sorted(found))


def _attachments(among: Iterable[c.Node]) -> Iterator[tuple[int, int]]:
    """Each hook that is attached to, and the fields of the entry: its arrival takes the place of
    the hook among the arguments."""
    for node in among:
        if isinstance(node, c.Act) and node.op is c.Op.ATTACH:
            hook = node.arguments[0]
            assert isinstance(hook, c.Const)
            yield hook.value, len(node.arguments)


def _frame(procedure: c.Procedure, body: Iterable[c.Node]) -> FrameShape:
    places, size = {}, FRAME_HEAD
    for slot in procedure.frame or ():
        places[slot] = size
        size += _VECTOR if slot in procedure.lists else 1
    loops = (each for each in body if isinstance(each, c.For))
    entries = frozenset(each.slot for each in loops if isinstance(each.source, c.Entries))
    return FrameShape(places, entries, size)


def _rearranges(node: c.Node, procedures: frozenset[int]) -> bool:
    if isinstance(node, c.Run):
        return node.procedure in procedures
    return isinstance(node, c.Act) and node.op not in _HARMLESS


def _rearranging(bodies: dict[int, tuple[c.Node, ...]]) -> frozenset[int]:
    effects = {
        index: [each for each in body if isinstance(each, c.Run | c.Act)]
        for index, body in bodies.items()
    }
    found = frozenset[int]()
    while True:
        more = {n for n, body in effects.items() if any(_rearranges(each, found) for each in body)}
        if more == found:
            return found
        found = frozenset(more)
