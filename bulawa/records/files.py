"""A record as a JSON file. docs/playing.md describes the format."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from bulawa.records.record import Ending, Record, RecordError, Rulebook
from bulawa.saving import save
from dsl import limits
from dsl.link import Reference
from dsl.source import Source, encoding_of
from dsl.words import figure, tr

FORMAT = "bulawa record"
VERSION = 1
MOST_BYTES = 20_000_000
# Once read, a value of three bytes takes eighty, so a limit on bytes alone would not bound memory.
MOST_VALUES = 1_000_000
# Of all its rule files together, which take sixty times as much to parse.
MOST_LETTERS = 5_000_000

# All up to the next of the signs that every value but the outermost comes after, or to the end.
_VALUE = re.compile(r'(?:[^"\[,:]++|"(?:[^"\\]++|\\.?)*+"?)*+(?:[\[,:]|\Z)', re.DOTALL)

T = TypeVar("T")


class _Damaged(Exception):
    pass


class _TooLarge(Exception):
    pass


def write(path: str | os.PathLike[str], record: Record) -> None:
    """Writes the whole file or none of it, and only where `check_target` allows."""
    check_target(path, record)
    save(Path(path), _encoded(path, record))


def rewrite(path: str | os.PathLike[str], record: Record) -> None:
    """The same, also over a save of this game whose last steps have since been taken back."""
    check_target(path, record, rewinds=True)
    save(Path(path), _encoded(path, record))


def _encoded(path: str | os.PathLike[str], record: Record) -> bytes:
    """Nothing is written that could not be read back."""
    text = json.dumps(_document(record), indent=1, ensure_ascii=False) + "\n"
    data = text.encode("utf-8", "backslashreplace")
    letters = sum(len(each.text) for each in record.rulebook.sources)
    if len(data) > MOST_BYTES or letters > MOST_LETTERS or _has_too_many_values(text):
        raise _too_large(path)
    return data


def check_target(path: str | os.PathLike[str], record: Record, *, rewinds: bool = False) -> None:
    """A record may take the place of a finished one, or of an earlier save of the same game.

    With `rewinds`, that save may have steps that have since been taken back.
    """
    folder = os.path.dirname(os.path.abspath(path))
    if not os.path.isdir(folder):
        raise RecordError(tr("cannot write {file}: its folder does not exist", file=path))
    if not os.path.exists(path) or (os.path.isfile(path) and os.path.getsize(path) == 0):
        return
    try:
        old = read(path)
    except RecordError:
        message = tr(
            "{file} exists and is not a record that can be replaced; choose another name", file=path
        )
        raise RecordError(message) from None
    goes_on = rewinds or record.steps[: len(old.steps)] == old.steps
    if old.ending.status == "unfinished" and not (goes_on and _identity(old) == _identity(record)):
        message = tr(
            "{file} holds another game, which is unfinished; "
            "go on with it by --resume, or choose another name",
            file=path,
        )
        raise RecordError(message)


def _identity(record: Record) -> object:
    return record.title, record.seed, record.players, record.armies, record.options


def read(path: str | os.PathLike[str]) -> Record:
    """Raises RecordError, with the reason, for a file that is not a sound record."""
    text = _text(path)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if FORMAT not in text[:200]:
            raise RecordError(tr("{file} is not a record of a game", file=path)) from None
        line = getattr(error, "lineno", 1)
        reason = tr("it is cut short or garbled at line {line}", line=line)
        raise _damaged(path, reason) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise RecordError(tr("{file} is not a record of a game", file=path))
    try:
        _check_versions(path, document)
        return _record(document)
    except _Damaged as error:
        raise _damaged(path, str(error)) from None
    except _TooLarge:
        raise _too_large(path) from None


def _damaged(path: str | os.PathLike[str], reason: str) -> RecordError:
    return RecordError(tr("the record {file} is damaged: {reason}", file=path, reason=reason))


def _text(path: str | os.PathLike[str]) -> str:
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError(tr("it is not an ordinary file"))
        with open(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise RecordError(tr("cannot read {file}: {reason}", file=path, reason=reason)) from None
    text = data.decode(encoding_of(data), "replace")
    if len(data) > MOST_BYTES or _has_too_many_values(text):
        raise _too_large(path)
    return text.removeprefix("\ufeff")


def _too_large(path: str | os.PathLike[str]) -> RecordError:
    message = tr(
        "{file} is larger than a record may be: {size} bytes, {values} values, "
        "and {letters} letters of rules",
        file=path,
        size=figure(MOST_BYTES),
        values=figure(MOST_VALUES),
        letters=figure(MOST_LETTERS),
    )
    return RecordError(message)


def _has_too_many_values(text: str) -> bool:
    # Few records have that many signs even with those in their texts, and counting is quick.
    if sum(map(text.count, "[,:")) <= MOST_VALUES:
        return False
    return next(islice(_VALUE.finditer(text), MOST_VALUES + 1, None), None) is not None


def _check_versions(path: str | os.PathLike[str], document: dict[str, Any]) -> None:
    for key, known in (("version", VERSION), ("language", limits.LANGUAGE_VERSION)):
        found = _field(document, key, int)
        if found > known:
            message = tr(
                "{file} was made by a newer Bulawa ({key} {found}; this one reads {known}), "
                "so upgrade Bulawa to read it",
                file=path,
                key=key,
                found=found,
                known=known,
            )
            raise RecordError(message)
        if found < 1:
            raise _wrong(key)


def _document(record: Record) -> dict[str, Any]:
    book, ending = record.rulebook, record.ending
    return {
        "format": FORMAT,
        "version": VERSION,
        "language": limits.LANGUAGE_VERSION,
        "title": record.title,
        "options": dict(record.options),
        "players": record.players,
        "armies": record.armies,
        "seats": record.seats,
        "seed": record.seed,
        "ending": {
            "status": ending.status,
            "detail": ending.detail,
            "decisions": ending.decisions,
            "returns": ending.returns,
        },
        "steps": record.steps,
        "roots": book.roots,
        "links": [
            {"from": link.origin, "by": link.sort, "text": link.text, "to": to}
            for link, to in book.links
        ],
        "checksum": _checksum(book.sources),
        "files": [
            {"name": each.name, "lines": each.text.split("\n")[:-1]} for each in book.sources
        ],
    }


def _checksum(sources: Sequence[Source]) -> str:
    text = "\0".join(each.text for each in sources)
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def _record(document: dict[str, Any]) -> Record:
    ending, options = _field(document, "ending", dict), _field(document, "options", dict)
    status, detail = ending.get("status"), ending.get("detail")
    if status not in ("unfinished", "over", "fault", "invariant"):
        raise _wrong("status")
    players, seats = _field(document, "players", int), _items(document, "seats", str)
    if len(seats) not in (0, players):
        raise _wrong("seats")
    return Record(
        _field(document, "title", str),
        _rulebook(document),
        tuple((name, _field(options, name, str)) for name in sorted(options)),
        players,
        _items(document, "armies", str),
        seats,
        _field(document, "seed", int),
        _items(document, "steps", str),
        Ending(
            status,
            _field(ending, "decisions", int),
            _items(ending, "returns", int),
            None if detail is None else _field(ending, "detail", str),
        ),
    )


def _rulebook(document: dict[str, Any]) -> Rulebook:
    files = [
        (_field(each, "name", str), _items(each, "lines", str))
        for each in _items(document, "files", dict)
    ]
    if sum(len(line) + 1 for _, lines in files for line in lines) > MOST_LETTERS:
        raise _TooLarge
    sources = tuple(Source(name, "\n".join(lines) + "\n") for name, lines in files)
    if _checksum(sources) != _field(document, "checksum", str):
        raise _Damaged(tr("its rules have been changed since it was written"))
    roots = _items(document, "roots", str)
    if not roots or not {each.name for each in sources}.issuperset(roots):
        raise _wrong("roots")
    links = []
    for each in _items(document, "links", dict):
        sort = each.get("by")
        if sort not in ("name", "path"):
            raise _wrong("by")
        link = Reference(_field(each, "from", str), sort, _field(each, "text", str))
        links.append((link, _field(each, "to", str)))
    return Rulebook(sources, roots, tuple(links))


def _wrong(key: str) -> _Damaged:
    return _Damaged(tr('"{key}" is missing or wrong', key=key))


def _field(document: dict[str, Any], key: str, sort: type[T]) -> T:
    value = document.get(key)
    if not isinstance(value, sort) or isinstance(value, bool):
        raise _wrong(key)
    return value


def _items(document: dict[str, Any], key: str, sort: type[T]) -> tuple[T, ...]:
    return tuple(_field({key: each}, key, sort) for each in _field(document, key, list))
