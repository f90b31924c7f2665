"""Prints the expressions of one C function, and keeps track of the variables that they need.

A list is a `List`: a view of numbers that lie elsewhere. Those that a function builds lie in
`room`, of which it takes the first few shares and hands the rest, `beyond`, to what it calls.
"""

from collections.abc import Callable, Sequence

from dsl import code as c
from dsl import limits
from dsl.trees import children
from interpreter.native.survey import FrameShape, Survey

_CHECKED = {"+": "add", "-": "subtract", "*": "multiply"}
_NO_FRAME = FrameShape({}, frozenset(), 0)

Operand = tuple[c.Expr, bool]  # an expression, and whether it is a list


class Expressions:
    def __init__(self, survey: Survey, routine: c.Routine, frame: FrameShape | None = None) -> None:
        self.survey = survey
        self.routine = routine
        self.frame = frame or _NO_FRAME
        self.variables: dict[str, str] = {}
        self.shares = 0
        self._rooms: dict[int, str] = {}

    def temporary(self, of: str = "int32_t") -> str:
        name = f"t{len(self.variables)}"
        self.variables[name] = of
        return name

    def room(self, slot: int | None = None) -> str:
        """Space for one list: a local's own, or a new share."""
        if slot in self._rooms:
            return self._rooms[slot]
        self.shares += 1
        share = f"room + {self.shares - 1} * LIST_ROOM"
        if slot is not None:
            self._rooms[slot] = share
        return share

    def is_framed(self, slot: int) -> bool:
        return slot in self.frame.places and slot not in self.frame.entries

    def vector(self, slot: int) -> str:
        return f"(Vector *)(f + {self.frame.places[slot]})"

    def local(self, slot: int) -> str:
        is_list = slot in self.routine.lists
        if self.is_framed(slot):
            return f"kept(s, {self.vector(slot)})" if is_list else f"f[{self.frame.places[slot]}]"
        if slot not in self.routine.parameters:
            self.variables[f"v{slot}"] = "List" if is_list else "int32_t"
        return f"v{slot}"

    def entry(self, slot: int) -> str:
        self.variables[f"e{slot}"] = "const int32_t *"
        return f"e{slot}"

    def in_order(self, operands: Sequence[Operand], combine: Callable[..., str]) -> str:
        """C works operands out in any order, but the first fault has to be the interpreter's."""
        texts = [self.source(node) if is_list else self.value(node) for node, is_list in operands]
        risky = [at for at, (node, _) in enumerate(operands) if len(texts) > 1 and may_fault(node)]
        steps = []
        for at in risky[:-1]:
            name = self.temporary("List" if operands[at][1] else "int32_t")
            steps.append(f"{name} = {texts[at]}")
            texts[at] = name
        return f"({', '.join([*steps, combine(*texts)])})" if steps else combine(*texts)

    def numbers(self, operands: Sequence[c.Expr], combine: Callable[..., str]) -> str:
        return self.in_order([(each, False) for each in operands], combine)

    def call(self, head: str, callee: c.Routine, arguments: Sequence[c.Expr]) -> str:
        pairs = zip(arguments, callee.parameters, strict=True)
        operands = [(argument, slot in callee.lists) for argument, slot in pairs]
        return self.in_order(operands, lambda *texts: ", ".join([head, *texts]) + ")")

    def value(self, node: c.Expr) -> str:
        value = self.value
        match node:
            case c.Const():
                return number(node.value)
            case c.Local():
                return self.local(node.slot)
            case c.Cell():
                return f"s->cells[{value(node.address)}]"
            case c.Lookup():
                return f"T{node.table}[{value(node.index)}]"
            case c.About(fact=c.Fact.FACE):
                return f"face(s, {value(node.piece)})"
            case c.About():
                return f"s->pieces[{value(node.piece)}].{node.fact.name.lower()}"
            case c.Not():
                return f"!{value(node.operand)}"
            case c.Binary():
                return self._binary(node)
            case c.Logic():
                sign = "&&" if node.operator == "and" else "||"
                return f"({value(node.left)} {sign} {value(node.right)})"
            case c.Conditional():
                return f"({value(node.condition)} ? {value(node.then)} : {value(node.otherwise)})"
            case c.Call():
                callee = self.survey.code.functions[node.function]
                return self.call(f"f{node.function}(s, beyond", callee, node.arguments)
            case c.Present():
                return f"present(s, {value(node.value)}, {node.site})"
            case c.EntryField(entry=c.Local(slot=slot)):
                return f"{self.entry(slot)}[{int(node.field)}]"
            case c.Running():
                first = value(node.first) if node.first else "0"
                return f"running(s, {node.procedure}, {int(node.first is not None)}, {first})"
            case c.PieceCount():
                return "s->piece_count"
            case c.Result():
                return "s->result"
            case c.Answer():
                return f"s->answer[{node.index}]"
        return self._of_list(node)

    def _of_list(self, node: c.Expr) -> str:
        match node:
            case c.Size(source=c.Contents(zone=zone)):
                return f"s->zones[{self.value(zone)}].pieces.count"
            case c.Size(source=c.Entries(hook=hook)):
                return f"(s->hooks[{hook}].count / {self.survey.entry_widths[hook]})"
            case c.Size():
                return f"{self.source(node.source)}.count"
            case c.Item(index=c.Const(value=-1)):
                return f"last({self.source(node.source)})"
            case c.Item():
                return self.in_order([(node.source, True), (node.index, False)], "{}.at[{}]".format)
            case c.Contains():
                operands = [(node.value, False), (node.source, True)]
                return self.in_order(operands, "is_in({}, {})".format)
        raise NotImplementedError(f"no C for {type(node).__name__}")

    def source(self, node: c.Expr) -> str:
        match node:
            case c.Local():
                return self.local(node.slot)
            case c.Contents():
                return f"contents(s, {self.value(node.zone)})"
            case c.Drawable():
                return f"drawable(s, {self.value(node.zone)})"
            case c.Listed():
                return f"row(L{node.table}, S{node.table}, {self.value(node.index)})"
            case c.Conditional():
                branches = f"{self.source(node.then)} : {self.source(node.otherwise)}"
                return f"({self.value(node.condition)} ? {branches})"
            case c.Call():
                callee = self.survey.code.functions[node.function]
                head = f"f{node.function}(s, beyond, {self.room()}"
                return self.call(head, callee, node.arguments)
            case c.Distinct():
                return self._distinct(node)
        raise NotImplementedError(f"no C for the list {type(node).__name__}")

    def _distinct(self, node: c.Distinct) -> str:
        name = "distinct_in_zone" if isinstance(node.source, c.Contents) else "distinct"
        room = self.room()

        def combine(source: str, *pinned: str) -> str:
            return f"{name}(s, {room}, {source}, {literal(pinned)})"

        return self.in_order([(node.source, True), *((n, False) for n in node.pinned)], combine)

    def _binary(self, node: c.Binary) -> str:
        sign, site = node.operator, node.site
        if sign in ("/", "%"):
            template = f"{'quotient' if sign == '/' else 'modulo'}(s, {{}}, {{}}, {site})"
        elif sign in _CHECKED and site != c.NO_SITE:
            template = f"{_CHECKED[sign]}(s, {{}}, {{}}, {site})"
        else:
            template = f"({{}} {sign} {{}})"
        return self.numbers([node.left, node.right], template.format)


def may_fault(node: c.Expr) -> bool:
    if isinstance(node, c.Const | c.Local):
        return False
    if isinstance(node, c.Call | c.Present) or getattr(node, "site", c.NO_SITE) != c.NO_SITE:
        return True
    return any(map(may_fault, children(node, c.Expr)))


def number(value: int) -> str:
    if value == limits.SMALLEST_NUMBER:
        return "INT32_MIN"
    return str(int(value)) if value >= 0 else f"({int(value)})"


def literal(values: Sequence[str]) -> str:
    """A List of those numbers."""
    return f"(List){{(int32_t[]){{{', '.join(values)}}}, {len(values)}}}" if values else "NO_LIST"
