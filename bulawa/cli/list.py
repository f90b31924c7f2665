"""`bulawa list`"""

from typing import Any

import click

from bulawa.building import link_files
from bulawa.cli.shared import format_option, language_option, print_json
from bulawa.library import Shelf, bundled
from dsl import ast
from dsl.words import tr, tr_count


@click.command("list")
@language_option
@format_option
def command(as_json: bool) -> None:
    """Show the bundled games and expansions, with their armies and options."""
    entries = [_describe(name) for name in bundled()]
    games = [each for each in entries if "of" not in each]
    expansions = [each for each in entries if "of" in each]
    if as_json:
        print_json({"games": games, "expansions": expansions})
        return
    for game in games:
        counts = game["players"]
        players = tr_count("for {count} player", "for {count} players", counts[0])
        if len(counts) > 1:
            players = tr("for {low} to {high} players", low=counts[0], high=counts[-1])
        _show(game, f"{game['name']}: {game['title']}, {players}", "  ")
        for each in expansions:
            if each["of"] == game["name"]:
                _show(each, f"  --with {each['name']}: {each['title']}", "    ")
    click.echo("\n" + tr("The armies and their cards are our own designs."))


def _show(entry: dict[str, Any], heading: str, margin: str) -> None:
    click.echo(heading)
    if entry["armies"]:
        click.echo(margin + tr("armies: {names}", names=", ".join(entry["armies"])))
    for name, values in entry["options"].items():
        click.echo(f"{margin}--option {name}={'|'.join(values)}")


def _describe(name: str) -> dict[str, Any]:
    """Reads the declarations without checking them, which would take a while for every game."""
    shelf = Shelf()
    linked = link_files([name], shelf)
    files = [part.file for part in linked.parts]
    own = files[[file.source.name for file in files].index(shelf.open(name).name) :]
    entry: dict[str, Any] = {"name": name, "armies": [], "options": {}}
    for node in (each for file in own for each in file.declarations):
        match node:
            case ast.Game():
                counts = range(node.fewest.value, (node.most or node.fewest).value + 1)
                entry.update(title=node.title.text, players=list(counts))
            case ast.Expansion():
                entry.update(title=node.title.text, of=node.base.text)
            case ast.Army():
                entry["armies"].append(node.name.text)
            case ast.ChoiceOption():
                entry["options"][node.name.text] = [each.text for each in node.values]
            case ast.NumberOption():
                entry["options"][node.name.text] = [f"{node.low.value}..{node.high.value}"]
    return entry
