"""Everything that a user's input can make the API raise."""

from collections.abc import Sequence

from bulawa.problems import Diagnostic
from dsl.diagnostics import location
from dsl.program import Program
from dsl.words import tr
from interpreter.explain import Cause
from interpreter.faults import MESSAGES, Fault


class BulawaError(Exception):
    pass


class RulesError(BulawaError):
    """The rules could not be loaded. `diagnostics` has every error and warning."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class SettingError(BulawaError, ValueError):
    """A number of players, an army, a seat or a bot that does not exist."""


class IllegalMove(BulawaError, ValueError):
    """The move was refused, and nothing changed. `causes` are the rules that had a part in that."""

    def __init__(self, message: str, causes: Sequence[Cause] = ()) -> None:
        super().__init__(message)
        self.causes = tuple(causes)


class RuleFault(BulawaError):
    """The rules failed while the game ran: a loop, a dead end, an overflow. It cannot go on."""

    def __init__(
        self,
        code: str,
        message: str,
        file: str,
        line: int,
        rules: Sequence[str],
        cell: str | None = None,
    ) -> None:
        super().__init__(code, message, file, line, rules, cell)
        self.code = code
        self.message = message
        self.file = file
        self.line = line
        self.rules = tuple(rules)
        self.cell = cell

    def __str__(self) -> str:
        within = tr("while carrying out: {rules}", rules=", ".join(self.rules))
        return f"{heading_of(self)}\n   {within}"


def rule_fault(fault: Fault, program: Program) -> RuleFault:
    sites = [program.sites[each] for each in (*fault.stack, fault.site) if each >= 0]
    rules = list(dict.fromkeys(site.within for site in sites))
    span = sites[-1].span
    return RuleFault(fault.code, MESSAGES[fault.code], span.file, span.line, rules, span.cell)


def heading_of(fault: RuleFault) -> str:
    place = location(fault.file, fault.line, fault.cell)
    return f"{place}: {tr('error')}[{fault.code}]: {fault.message}"
