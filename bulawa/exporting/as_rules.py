"""Writes cards as an expansion's rule file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bulawa.exporting.listing import Entry, Group
from bulawa.library import bundled
from dsl.source import quoted


def rule_file(
    heading: str, blocks: Sequence[Sequence[str]], groups: Sequence[Group], replaced: Sequence[str]
) -> str:
    """`blocks` are the other declarations to carry, and `replaced` the base game's armies."""
    parts = [[heading], *blocks]
    for group in groups:
        if not group.heading:
            parts += [list(_card(each)) for each in group.entries]
            continue
        title = f"army {quoted(group.name)}" if group.heading == "army" else group.heading
        lines = [*group.script, *(line for each in group.entries for line in _card(each))]
        title = f"replace {title}" if group.name in replaced else title
        parts.append([f"{title}:", *(f"  {line}" for line in lines)])
    return "\n\n".join("\n".join(each) for each in parts) + "\n"


def reference_to(base: Path, path: Path) -> str:
    """How the file at `path` names the one that it builds on."""
    if bundled().get(base.stem) == base:
        return base.stem
    try:
        return quoted(Path(os.path.relpath(base, path.resolve().parent)).as_posix())
    except ValueError:  # on another drive
        return quoted(base.as_posix())


def _card(entry: Entry) -> Iterator[str]:
    heading = f"{entry.copies} x " * (entry.copies > 1) + f"{entry.kind} {quoted(entry.name)}"
    if entry.bare:
        yield heading
        return
    lines = [
        " ".join(filter(None, (what, language, quoted(text))))
        for (what, language), text in entry.wordings.items()
    ]
    lines += ["print only"] * entry.print_only + list(entry.script)
    attributes = [f"{k} {v}" for k, v in entry.fields.items() if k not in entry.usual]
    attributes += entry.keywords
    yield f"{heading}: {', '.join(attributes)}".rstrip() if attributes or lines else heading
    yield from (f"  {line}" for line in lines)
