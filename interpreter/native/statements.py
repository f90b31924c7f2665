"""Prints the statements of one C function."""

from collections.abc import Sequence

from dsl import code as c
from dsl.finish.graph import nodes
from interpreter.native.expressions import Expressions, literal
from interpreter.native.survey import FRAME_HEAD, FrameShape, Survey

# How the call of each primitive starts. The arguments follow.
_PRIMITIVES = {
    c.Op.MOVE: "move(s, beyond, {site}",
    c.Op.FLIP: "flip(s",
    c.Op.SHUFFLE: "shuffle(s",
    c.Op.SHOW: "show(s",
    c.Op.CREATE: "create(s, {site}",
    c.Op.REMOVE: "remove_piece(s, beyond",
    c.Op.RELEASE: "release(s, beyond",
    c.Op.CONTROL: "control(s, beyond",
    c.Op.MARK: "mark(s",
    c.Op.DETACH: "detach(s",
    c.Op.EXPIRE: "expire(s",
    c.Op.EYE: "use_eye(s",
}


def fault_name(code: str) -> str:
    return "FAULT_" + code.upper().replace("-", "_")


class Statements(Expressions):
    """`among` is every node of the routine."""

    def __init__(
        self,
        survey: Survey,
        routine: c.Routine,
        among: Sequence[c.Node],
        frame: FrameShape | None = None,
    ) -> None:
        super().__init__(survey, routine, frame)
        self.lines: list[str] = []
        self._depth = 1
        self._loops: list[int] = []
        self._loop_count = 0
        self._appended = {each.slot for each in among if isinstance(each, c.Append)}
        self._rearranges = survey.rearranges(n for n in among if isinstance(n, c.Act | c.Run))

    def definition(self, head: str) -> list[str]:
        variables = [
            f"  {of} {name} = {'NO_LIST' if of == 'List' else 0};"
            for name, of in self.variables.items()
        ]
        beyond = f"take_room(s, room, {self.shares})" if self.shares else "room"
        return [f"{head} {{", f"  int32_t *beyond = {beyond};", *variables, *self.lines, "}"]

    def line(self, text: str) -> None:
        self.lines.append("  " * self._depth + text)

    def body(self, body: c.Body) -> None:
        for statement in body:
            self._statement(statement)

    def _nested(self, head: str, body: c.Body, tail: str = "}") -> None:
        self.line(head)
        self._depth += 1
        self.body(body)
        self._depth -= 1
        if tail:
            self.line(tail)

    def _statement(self, node: c.Stmt) -> None:
        match node:
            case c.Assign() if node.slot in self.routine.lists:
                self._assign_list(node)
            case c.Assign():
                self.line(f"{self.local(node.slot)} = {self.value(node.value)};")
            case c.Store():
                store = self.numbers([node.value, node.address], "s->cells[{1}] = {0}".format)
                self.line(f"{store};")
            case c.Clear() if self.is_framed(node.slot):
                self.line(f"keep(s, {self.vector(node.slot)}, NO_LIST);")
            case c.Clear():
                self.line(f"{self.local(node.slot)} = (List){{{self.room(node.slot)}, 0}};")
            case c.Append() if self.is_framed(node.slot):
                value = self.value(node.value)
                self.line(f"keep_one(s, {self.vector(node.slot)}, {value}, {node.site});")
            case c.Append():
                items, value = self.local(node.slot), self.value(node.value)
                self.line(f"{items} = append(s, {items}, {value}, {node.site});")
            case c.If(then=(c.Offer(required=c.Const(value=0)) as offer,), otherwise=()) if all(
                isinstance(each, c.Const | c.Local) for each in offer.arguments
            ):
                self._offer(offer, f"!!{self.value(node.condition)}")
            case c.If():
                head = f"if ({self.value(node.condition)}) {{"
                self._nested(head, node.then, "" if node.otherwise else "}")
                if node.otherwise:
                    self._nested("} else {", node.otherwise)
            case c.Switch():
                self.line(f"switch ({self.value(node.value)}) {{")
                for case in node.cases:
                    self._nested(f"case {case.value}:", case.body, "  break;")
                self.line("}")
            case c.For() | c.Loop():
                self._loop(node)
            case c.Break():
                self.line(f"goto done{self._loops[-1]};")
            case c.Act():
                self._act(node)
            case c.Offer():
                self._offer(node, "1")
            case c.Fail():
                self.line(f"fail(s, {fault_name(node.code)}, {node.site});")
            case c.Tick():
                self.line(f"tick(s, {node.site});")
            case c.Trace():
                self.line(f"if (counts_cards(s)) note_effect(s, {self.value(node.arguments[0])});")
            case _:
                self._transfer(node)

    def _assign_list(self, node: c.Assign) -> None:
        source = self.source(node.value)
        if self.is_framed(node.slot):
            self.line(f"keep(s, {self.vector(node.slot)}, {source});")
            return
        stays = isinstance(node.value, c.Listed) or (
            isinstance(node.value, c.Contents) and not self._rearranges
        )
        if not stays or node.slot in self._appended:
            source = f"copied({self.room(node.slot)}, {source})"
        self.line(f"{self.local(node.slot)} = {source};")

    def _loop(self, node: c.For | c.Loop) -> None:
        self._loop_count += 1
        self._loops.append(label := self._loop_count)
        head = "for (;;) {" if isinstance(node, c.Loop) else self._for(node, f"i{label}")
        self._nested(head, node.body, f"}} done{label}:;")
        self._loops.pop()

    def _for(self, node: c.For, at: str) -> str:
        source, end = node.source, f"{at}_end"
        if isinstance(source, c.Counting):
            bounds = f"int32_t {at} = {self.value(source.start)}, {end} = {self.value(source.stop)}"
            return f"for ({bounds}; {at} < {end}; {at}++) {{ {self.local(node.slot)} = {at};"
        if isinstance(source, c.Entries):
            items, stride = f"entries(s, {source.hook})", self.survey.entry_widths[source.hook]
            take = f"{self.entry(node.slot)} = {at}"
        else:
            items, stride, take = self.source(source), 1, f"{self.local(node.slot)} = *{at}"
        if _may_shift(source) and self._rearranges and self.survey.rearranges(node.body):
            items = f"copied({self.room()}, {items})"
        name = self.temporary("List")
        self.line(f"{name} = {items};")
        bounds = f"const int32_t *{at} = {name}.at, *{end} = {at} + {name}.count"
        return f"for ({bounds}; {at} < {end}; {at} += {stride}) {{ {take};"

    def _act(self, node: c.Act) -> None:
        if node.op in c.ONLY_LOGGED:
            return

        def combine(*texts: str) -> str:
            if node.op is c.Op.ATTACH:
                return f"attach(s, {node.site}, {texts[0]}, {literal(texts[1:])})"
            return ", ".join([_PRIMITIVES[node.op].format(site=node.site), *texts]) + ")"

        self.line(self.numbers(node.arguments, combine) + ";")

    def _offer(self, node: c.Offer, is_legal: str) -> None:
        def combine(*texts: str) -> str:
            return f"offer(s, {is_legal}, {literal([str(node.offer), *texts[:-1]])}, {texts[-1]})"

        self.line(self.numbers([*node.arguments, node.required], combine) + ";")

    def _transfer(self, node: c.Stmt) -> None:
        match node:
            case c.Jump():
                self.line(f"goto b{node.block};")
            case c.Return():
                self.line(f"s->result = {self.value(node.value)};")
                self.line("return pop(s, f);" if self.frame.size else "return;")
            case c.Run() if node.procedure in self.survey.frames:
                self._run_framed(node)
            case c.Run():
                callee = self.survey.code.procedures[node.procedure]
                head = f"p{node.procedure}(s, beyond"
                self.line(self.call(head, callee, node.arguments) + ";")
            case c.Ask():
                seat = self.temporary()
                self.line(f"{seat} = {self.value(node.player)};")
                self.line(f"open_listing(s, {seat});")
                self.line(f"ask{node.site}(s, beyond, f);")
                details = f"{seat}, {int(node.automatic)}, {node.site}, {node.resume}"
                self.line(f"if (must_ask(s, {details})) return DECISION;")
                self.line(f"goto b{node.resume};")
            case c.Pick():
                details = f"{self.source(node.source)}, {node.chance}, {node.resume}"
                self.line(f"if (must_wait(s, {details})) return CHANCE;")
                self.line(f"goto b{node.resume};")
            case c.Unwind():
                self.line(f"return unwind(s, {node.procedure});")
            case c.Finish():
                self.line("return OVER;")
            case _:
                raise NotImplementedError(f"no C for {type(node).__name__}")

    def _run_framed(self, node: c.Run) -> None:
        """The callee runs on C's own stack for as long as nothing suspends it."""
        callee, shape = (
            self.survey.code.procedures[node.procedure],
            self.survey.frames[node.procedure],
        )
        self.line(f"check_depth(s, {node.site});")
        stores = []
        for slot, argument in zip(callee.parameters, node.arguments, strict=True):
            is_list, place = slot in callee.lists, shape.places[slot]
            name = self.temporary("List" if is_list else "int32_t")
            self.line(f"{name} = {self.source(argument) if is_list else self.value(argument)};")
            keep = f"keep(s, (Vector *)(f + {place}), {name});"
            stores.append(keep if is_list else f"f[{place}] = {name};")
        self.line(f"f = push(s, {node.procedure}, {node.resume}, {shape.size - FRAME_HEAD});")
        for store in stores:
            self.line(store)
        self.line(f"block = p{node.procedure}(s, room, {callee.entry});")
        self.line(f"if (block != {node.resume}) return block;")
        self.line(f"f = top_frame(s); goto b{node.resume};")


def _may_shift(source: c.Expr) -> bool:
    """Whether the list may be a view of a zone or a hook, which change in place."""
    if isinstance(source, c.Call):
        return False
    return any(isinstance(each, c.Contents | c.Drawable | c.Entries) for each in nodes([source]))
