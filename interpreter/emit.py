"""Prints optimised Code as Python. Only integers and fixed words reach the text: nothing that an
author wrote does.

Function n becomes `f<n>(s, ...)`, a procedure without a frame `p<n>(s, ...)`, block n
`b<n>(s, f)`, which returns the next block or a Status, and the listing at site n `ask<n>(s, f)`.
"""

from collections.abc import Sequence

from dsl import code as c
from dsl import limits
from interpreter.state import Status

_COLUMNS = {fact: fact.name.lower() for fact in c.Fact}
_PRIMITIVES = {
    c.Op.FLIP: "flip",
    c.Op.SHUFFLE: "shuffle",
    c.Op.SHOW: "show",
    c.Op.REMOVE: "remove",
    c.Op.RELEASE: "release",
    c.Op.CONTROL: "control",
    c.Op.DETACH: "detach",
    c.Op.EXPIRE: "expire",
}
_FALLIBLE = {c.Op.MOVE: "move", c.Op.CREATE: "create", c.Op.ATTACH: "attach"}
_NOTES = {
    c.Op.SAY: "note_say",
    c.Op.BEGIN: "note_begin",
    c.Op.CHANGE: "note_change",
    c.Op.CITE: "note_cite",
}
_FRAME_HEAD = 2
_SHORT_SWITCH = 4


def emit(code: c.Code) -> str:
    out: list[str] = []
    for index, function in enumerate(code.functions):
        _Printer(code, out).function(index, function)
    for index, procedure in enumerate(code.procedures):
        if procedure.frame is None:
            head = ", ".join(["s", *(f"v{slot}" for slot in procedure.parameters)])
            _Printer(code, out).define(f"p{index}({head})", procedure.body)
    frames = [
        {slot: _FRAME_HEAD + position for position, slot in enumerate(each.frame or ())}
        for each in code.procedures
    ]
    for index, block in enumerate(code.blocks):
        _Printer(code, out, frames[block.procedure]).define(f"b{index}(s, f)", block.body)
    return "\n".join(out)


class _Printer:
    """Prints one Python function. `used` gathers the state's tables that it needs at hand.
    In a block, `frame` says where each slot that outlives it is kept."""

    def __init__(self, code: c.Code, out: list[str], frame: dict[int, int] | None = None) -> None:
        self.code = code
        self.out = out
        self.frame = frame
        self.places = frame or {}
        self.lines: list[str] = []
        self.used: set[str] = set()
        self.depth = 1

    def define(self, head: str, body: c.Body) -> None:
        self.body(body)
        self._close(head)

    def function(self, index: int, function: c.Function) -> None:
        arguments = "".join(f", v{slot}" for slot in function.parameters)
        value = function.value
        if function.fallback is not None:
            key = f"({index}{arguments},)"
            self.line(f"if {key} in s.at_work: return f{function.fallback}(s{arguments})")
            self.line(
                f"if len(s.at_work) >= {limits.RULE_DEPTH}: {_fail('endless-rule', function.site)}"
            )
            self.line(f"s.at_work.append({key})")
        if isinstance(value, c.Do):
            self.body(value.body)
            value = value.value
        if function.fallback is None:
            self.line(f"return {self.expr(value)}")
        else:
            self.line(f"t = {self.expr(value)}; s.at_work.pop(); return t")
        self._close(f"f{index}(s{arguments})")

    def _close(self, head: str) -> None:
        self.out += [f"def {head}:", *(f" {name} = s.{name}" for name in sorted(self.used))]
        self.out += self.lines

    def line(self, text: str) -> None:
        self.lines.append(" " * self.depth + text)

    def nested(self, head: str, body: c.Body) -> None:
        self.line(head)
        self.depth += 1
        self.body(body)
        self.depth -= 1

    def table(self, name: str) -> str:
        self.used.add(name)
        return name

    def local(self, slot: int) -> str:
        return f"f[{self.places[slot]}]" if slot in self.places else f"v{slot}"

    def listed(self, nodes: Sequence[c.Expr]) -> str:
        """The values, each with a comma after it."""
        return "".join(f"{self.expr(each)}, " for each in nodes)

    def body(self, body: c.Body) -> None:
        for statement in body:
            self.statement(statement)
        if not body:
            self.line("pass")

    def statement(self, node: c.Stmt) -> None:
        match node:
            case c.Assign():
                self.line(f"{self.local(node.slot)} = {self.expr(node.value)}")
            case c.Store():
                self.line(
                    f"{self.table('cells')}[{self.expr(node.address)}] = {self.expr(node.value)}"
                )
            case c.Clear():
                self.line(f"{self.local(node.slot)} = []")
            case c.Append():
                items = self.local(node.slot)
                self.line(f"{items}.append({self.expr(node.value)})")
                if node.site != c.NO_SITE:
                    too_many = _fail("too-many-elements", node.site)
                    self.line(f"if len({items}) > {limits.COLLECTION}: {too_many}")
            case c.If():
                self._if(node, "if")
            case c.Switch():
                self.line(f"k = {self.expr(node.value)}")
                self._cases(sorted(node.cases, key=lambda each: each.value))
            case c.For():
                self.nested(f"for {self.local(node.slot)} in {self.expr(node.source)}:", node.body)
            case c.Loop():
                self.nested("while True:", node.body)
            case c.Break():
                self.line("break")
            case c.Act():
                self._act(node)
            case c.Offer():
                self.line(
                    f"{self.table('moves')}.append(({node.offer}, {self.listed(node.arguments)}))"
                )
                if node.required != c.Const(0):
                    self.line(f"if {self.expr(node.required)}: s.required.append(moves[-1])")
            case c.Fail():
                self.line(_fail(node.code, node.site))
            case c.Tick():
                self.line("s.steps -= 1")
                self.line(f"if s.steps < 0: {_fail('endless-loop', node.site)}")
            case c.Trace():
                report = f"{node.note.name}, {node.index}, ({self.listed(node.arguments)})"
                self.line(f"if s.observer: s.observer({report})")
            case _:
                self._transfer(node)

    def _if(self, node: c.If, word: str) -> None:
        self.nested(f"{word} {self.expr(node.condition)}:", node.then)
        if len(node.otherwise) == 1 and isinstance(node.otherwise[0], c.If):
            self._if(node.otherwise[0], "elif")
        elif node.otherwise:
            self.nested("else:", node.otherwise)

    def _cases(self, cases: Sequence[c.Case]) -> None:
        if len(cases) <= _SHORT_SWITCH:
            for position, case in enumerate(cases):
                self.nested(f"{'elif' if position else 'if'} k == {case.value}:", case.body)
            return
        middle = len(cases) // 2
        for head, half in (
            (f"if k < {cases[middle].value}:", cases[:middle]),
            ("else:", cases[middle:]),
        ):
            self.line(head)
            self.depth += 1
            self._cases(half)
            self.depth -= 1

    def _act(self, node: c.Act) -> None:
        if node.op is c.Op.MARK:
            self.line(f"s.marked[{self.expr(node.arguments[0])}] = 1")
        elif node.op is c.Op.EYE:
            self.line(f"s.eye = {self.expr(node.arguments[0])}")
        elif node.op in _NOTES:
            self.line(f"if s.log: {_NOTES[node.op]}(s, {self.listed(node.arguments)})")
        elif node.op in _FALLIBLE:
            self.line(f"{_FALLIBLE[node.op]}(s, {node.site}, {self.listed(node.arguments)})")
        else:
            self.line(f"{_PRIMITIVES[node.op]}(s, {self.listed(node.arguments)})")

    def _transfer(self, node: c.Stmt) -> None:
        match node:
            case c.Jump():
                self.line(f"return {node.block}")
            case c.Return():
                self.line(f"s.result = {self.expr(node.value)}")
                self.line("return" if self.frame is None else "return s.stack.pop()[1]")
            case c.Run():
                callee, arguments = (
                    self.code.procedures[node.procedure],
                    self.listed(node.arguments),
                )
                if callee.frame is None:
                    self.line(f"p{node.procedure}(s, {arguments})")
                    return
                rest = "0, " * (len(callee.frame) - len(callee.parameters))
                stack = self.table("stack")
                self.line(
                    f"if len({stack}) >= {limits.DEPTH}: {_fail('endless-events', node.site)}"
                )
                self.line(f"{stack}.append([{node.procedure}, {node.resume}, {arguments}{rest}])")
                self.line(f"return {callee.entry}")
            case c.Ask():
                _Printer(self.code, self.out, self.frame).define(
                    f"ask{node.site}(s, f)", node.listing
                )
                details = (
                    f"{self.expr(node.player)}, {int(node.automatic)}, {node.site}, {node.resume}"
                )
                self.line(f"return ask(s, ask{node.site}, {details})")
            case c.Pick():
                self.line(f"return pick(s, {self.expr(node.source)}, {node.chance}, {node.resume})")
            case c.Unwind():
                self.line(f"return unwind(s, {node.procedure})")
            case _:
                assert isinstance(node, c.Finish)
                self.line(f"return {int(Status.OVER)}")

    def expr(self, node: c.Expr) -> str:
        expr = self.expr
        match node:
            case c.Const():
                return str(int(node.value))
            case c.Local():
                return self.local(node.slot)
            case c.Cell():
                return f"{self.table('cells')}[{expr(node.address)}]"
            case c.Lookup():
                return f"T{node.table}[{expr(node.index)}]"
            case c.About(fact=c.Fact.FACE):
                card, back, sight = map(self.table, ("card", "back", "sight"))
                piece = expr(node.piece)
                if isinstance(node.piece, c.Local):
                    return f"({card}[{piece}] if {sight}[{piece}] & s.eye else {back}[{piece}])"
                return f"({card}[t] if {sight}[t := {piece}] & s.eye else {back}[t])"
            case c.About():
                return f"{self.table(_COLUMNS[node.fact])}[{expr(node.piece)}]"
            case c.Not():
                return f"(not {expr(node.operand)})"
            case c.Binary():
                return self._binary(node)
            case c.Logic():
                return f"({expr(node.left)} {node.operator} {expr(node.right)})"
            case c.Conditional():
                return f"({expr(node.then)} if {expr(node.condition)} else {expr(node.otherwise)})"
            case c.Call():
                return f"f{node.function}(s, {self.listed(node.arguments)})"
            case c.Present():
                return f"(t if (t := {expr(node.value)}) >= 0 else {_fail('nothing', node.site)})"
            case c.Size():
                return f"len({expr(node.source)})"
            case c.Item():
                return f"{expr(node.source)}[{expr(node.index)}]"
            case c.Contains():
                return f"({expr(node.value)} in {expr(node.source)})"
            case c.EntryField():
                return f"{expr(node.entry)}[{int(node.field)}]"
            case c.Running():
                return f"running(s, {node.procedure}, {expr(node.first) if node.first else None})"
            case c.PieceCount():
                return "len(s.card)"
            case c.Result():
                return "s.result"
            case c.Answer():
                return f"{self.table('answer')}[{node.index}]"
        return self._source(node)

    def _source(self, node: c.Expr) -> str:
        match node:
            case c.Contents():
                return f"{self.table('zones')}[{self.expr(node.zone)}]"
            case c.Drawable():
                return f"drawable(s, {self.expr(node.zone)})"
            case c.Listed():
                return f"L{node.table}[{self.expr(node.index)}]"
            case c.Counting(start=c.Const(value=start), stop=c.Const(value=stop)) if (
                0 < stop - start < 30
            ):
                return str(tuple(range(start, stop)))
            case c.Counting():
                return f"range({self.expr(node.start)}, {self.expr(node.stop)})"
            case c.Entries():
                return f"{self.table('entries')}[{node.hook}]"
        assert isinstance(node, c.Distinct)
        return f"distinct(s, {self.expr(node.source)}, ({self.listed(node.pinned)}))"

    def _binary(self, node: c.Binary) -> str:
        left, right, sign = self.expr(node.left), self.expr(node.right), node.operator
        safe_divisor = isinstance(node.right, c.Const) and node.right.value > 0
        if sign == "/" and not safe_divisor:
            return f"divide({left}, {right}, {node.site})"
        if sign == "%" and not safe_divisor:
            return f"({left} % ({right} or {_fail('division-by-zero', node.site)}))"
        plain = f"{left} {'//' if sign == '/' else sign} {right}"
        if node.site == c.NO_SITE or sign in ("/", "%"):
            return f"({plain})"
        in_range = f"{limits.SMALLEST_NUMBER} <= (t := {plain}) <= {limits.LARGEST_NUMBER}"
        return f"(t if {in_range} else {_fail('overflow', node.site)})"


def _fail(code: str, site: int) -> str:
    return f"fail({code!r}, {site})"
