"""How closely a game's scenarios pin its rules down.

Each mutant is the rule file with one number, condition or line changed. Some scenario should fail
for each; those for which none does are printed. The exit status is 1 if there are any.

    python benchmarks/mutations.py grunwald                # a sample
    python benchmarks/mutations.py grunwald --all
    python benchmarks/mutations.py grunwald --all --file named_cards.rules
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from bulawa.building import build, link_files
from bulawa.library import Shelf, scenario_files
from dsl import ast
from dsl.check.scenarios import settings_used
from dsl.diagnostics import Span
from dsl.program import Settings
from dsl.source import Source
from dsl.syntax.parser import parse
from dsl.trees import children
from interpreter import scenarios

# These say what must hold, or what a file is. They are no rules of play.
NOT_RULES = (ast.Language, ast.Game, ast.Invariant, ast.Requirement, ast.Scenario, ast.Glossary)
# Without one of these lines, nothing is different or nothing can be checked.
NEVER_DROPPED = (ast.Let, ast.Say, ast.Choose, ast.Pick, ast.Give)
OTHER_VERBS = {
    "is": ["is not"],
    "is not": ["is"],
    "is at least": ["is more than", "is", "is at most"],
    "is at most": ["is less than", "is", "is at least"],
    "is more than": ["is at least", "is less than"],
    "is less than": ["is at most", "is more than"],
}
OTHER_OPERATORS = {"and": "or", "or": "and", "+": "-", "-": "+", "*": "+", "/": "*"}


@frozen
class Mutant:
    source: Source
    span: Span
    replacement: str

    @property
    def text(self) -> str:
        lines, span = self.source.lines, self.span
        before = [*lines[: span.line - 1], lines[span.line - 1][: span.column - 1]]
        after = [lines[span.end_line - 1][span.end_column - 1 :], *lines[span.end_line :]]
        return "\n".join(before) + self.replacement + "\n".join(after)

    def __str__(self) -> str:
        return f"{self.span}: {self.source.excerpt(self.span)}  ->  {self.replacement or 'removed'}"


def mutants_of(source: Source) -> list[Mutant]:
    file, _ = parse(source)
    changes = (change for each in file.declarations for change in _changes(source, each, None))
    return [Mutant(source, *change) for change in dict.fromkeys(changes)]


def _changes(source: Source, node: ast.Node, parent: ast.Node | None) -> Iterator[tuple[Span, str]]:
    if isinstance(node, NOT_RULES):
        return
    # A card's printed numbers are its design, and no scenario should depend on them.
    if not isinstance(parent, ast.Attribute | ast.Card) or isinstance(node, ast.Statement):
        yield from ((node.span, text) for text in _variants(source, node, parent))
    for child in children(node, ast.Node):
        if child is getattr(node, "condition", None) or child is getattr(node, "where", None):
            yield from ((child.span, text) for text in ("yes", "no"))
        yield from _changes(source, child, node)


def _variants(source: Source, node: ast.Node, parent: ast.Node | None) -> list[str]:
    def text(part: ast.Node | None) -> str:
        return source.excerpt(part.span) if part else ""

    match node:
        case ast.Number(value=value):
            return [str(value + 1), str(value - 1) if value else "(-1)"]
        case ast.Name(text="yes" | "no"):
            return ["no" if node.text == "yes" else "yes"]
        case ast.Logic() | ast.Arithmetic():
            left, right = text(node.left), text(node.right)
            return [f"{left} {OTHER_OPERATORS[node.operator]} {right}", left, right]
        case ast.Comparison() if node.verb in OTHER_VERBS:
            subject, right = text(node.subject), text(node.right)
            return [f"{subject} {verb} {right}" for verb in OTHER_VERBS[node.verb]]
        case ast.Test() | ast.Exists() | ast.ExistsNamed() | ast.Every():
            return [f"not {text(node)}"]
        case ast.Not():
            return [text(node.operand)]
        case ast.Costs():
            return [f"costs 0 {node.variable.text}"]
        case ast.Statement() if _can_be_dropped(node, parent):
            return ["" if isinstance(parent, ast.Card | ast.Keyword | None) else "do nothing"]
    return []


def _can_be_dropped(node: ast.Statement, parent: ast.Node | None) -> bool:
    """A line with a condition is changed through that condition, and a block through its lines."""
    if isinstance(parent, ast.Guarded | ast.Lasting) or getattr(node, "word", "") == "do nothing":
        return False
    is_block = hasattr(node, "body") and not isinstance(node, ast.Lasting)
    return not (is_block or isinstance(node, (ast.Guarded, ast.Needs, *NEVER_DROPPED)))


class _MutatedShelf(Shelf):
    def __init__(self, changed: Source | None) -> None:
        super().__init__()
        self.changed = changed

    def read(self, path: Path, span: Span) -> Source:
        source = super().read(path, span)
        return self.changed if self.changed and source.name == self.changed.name else source


class Trial:
    """Runs a game's scenarios against mutants, first those that caught the last one."""

    def __init__(self, game: str) -> None:
        shelf = Shelf()
        self.game = game
        self.root = shelf.open(game)
        self.sources = link_files([game], shelf).sources
        files = [[game], *([game, path] for path in scenario_files(shelf.paths[self.root.name]))]
        self.groups = [
            (names, settings)
            for names in files
            for settings in settings_used(link_files(names, shelf))
        ]

    def verdict(self, mutant: Mutant | None) -> str:
        """One of "caught", "survived" and "refused", which means that it does not check."""
        changed = mutant and Source(mutant.source.name, mutant.text)
        for group in self.groups:
            names, settings = group
            built = build(link_files(names, _MutatedShelf(changed)), Settings(), scenarios=settings)
            if built.engine is None:
                return "refused"
            if any(scenarios.run(built.engine, each) for each in built.engine.program.scenarios):
                self.groups.sort(key=lambda each: each is not group)
                return "caught"
        return "survived"


def sample(mutants: list[Mutant], size: int, seed: int) -> list[Mutant]:
    chosen = random.Random(seed).sample(mutants, min(size, len(mutants)))
    return sorted(chosen, key=lambda each: each.span)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("game", nargs="?", default="grunwald")
    parser.add_argument("--file", help="an included file to change, instead of the game's own")
    parser.add_argument("--lines", nargs=2, type=int, metavar=("FIRST", "LAST"))
    parser.add_argument("--all", action="store_true", help="try every mutant")
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    trial = Trial(given.game)
    if trial.verdict(None) != "survived":
        parser.error("the scenarios do not pass as it is")
    named = [each for name, each in trial.sources.items() if name.endswith(given.file or "\0")]
    if given.file and not named:
        parser.error(f"the game's files are {', '.join(trial.sources)}")
    mutants = mutants_of(named[0] if named else trial.root)
    if given.lines:
        mutants = [each for each in mutants if given.lines[0] <= each.span.line <= given.lines[1]]
    tried = mutants if given.all else sample(mutants, given.sample, given.seed)
    counts: Counter[str] = Counter()
    for mutant in tried:
        verdict = trial.verdict(mutant)
        counts[verdict] += 1
        if verdict != "caught":
            print(f"{verdict}: {mutant}", flush=True)
    print(
        f"{len(tried)} of {len(mutants)} mutants: {counts['caught']} caught by a scenario, "
        f"{counts['refused']} refused by the checker, {counts['survived']} survived"
    )
    return int(counts["survived"] > 0)


if __name__ == "__main__":
    sys.exit(main())
