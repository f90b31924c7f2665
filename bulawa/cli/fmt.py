"""`bulawa fmt`"""

import codecs
import sys
from pathlib import Path

import click

from bulawa.building import keep_parse_tables
from bulawa.cli.shared import FAULTY, FINE, UNUSABLE, language_option, print_aside, status_of
from bulawa.errors import BulawaError
from bulawa.library import SUFFIX, Shelf
from bulawa.problems import harmless, present
from bulawa.saving import save
from dsl.diagnostics import Mistake, Span, mistake
from dsl.formatting import format_source
from dsl.source import decode
from dsl.words import tr


@click.command("fmt")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
@language_option
def command(files: tuple[Path, ...], check: bool) -> None:
    """Give rule files the standard layout. A folder stands for every rule file in it."""
    keep_parse_tables()
    statuses = [FINE]
    for path in dict.fromkeys(each for given in files for each in _rule_files(given)):
        try:
            statuses.append(_format(path, check))
        except Mistake as error:
            found = present([error.diagnostic] if error.diagnostic else [], {})
            click.echo("\n".join(map(str, found)), err=True)
            statuses.append(status_of(found))
        except (BulawaError, OSError) as error:
            click.echo(harmless(f"{tr('error')}: {error}"), err=True)
            statuses.append(UNUSABLE)
    sys.exit(max(statuses))


def _rule_files(given: Path) -> list[Path]:
    try:
        return sorted(given.rglob("*" + SUFFIX)) if given.is_dir() else [given]
    except OSError:
        return [given]


def _format(path: Path, check: bool) -> int:
    start = Span.start_of(str(path))
    if path.suffix.lower() != SUFFIX:
        raise mistake("unreadable", tr("only .rules files can be formatted"), start)
    source = Shelf().read(path, start)
    formatted = format_source(source)
    if formatted.text is None:
        print_aside(present(formatted.diagnostics, {source.name: source}))
        return FAULTY
    data = path.read_bytes()
    before = decode(source.name, data).removeprefix("\ufeff")
    # Windows line ends are kept: Git would only put them back, and --check would never pass.
    after = formatted.text.replace("\n", "\r\n") if "\r\n" in before else formatted.text
    if after == before:
        return FINE
    if check:
        click.echo(harmless(tr("{file} is not formatted", file=path)))
        return FAULTY
    save(path, after.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"))
    click.echo(harmless(tr("formatted {file}", file=path)))
    return FINE
