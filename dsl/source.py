"""Turns the bytes that editors save into one clean form of text."""

import codecs
import re
import unicodedata
from functools import cached_property

from attrs import field, frozen

from dsl import limits
from dsl.diagnostics import Span, mistake
from dsl.words import figure, tr

_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]|\x1a\\Z")
_LINE_ENDS = re.compile("\r\r\n|\r\n|[\r\x85\u2028\u2029]")
_POLISH_IN_UTF8 = re.compile(b"|".join(letter.encode() for letter in "ąćęłńóśźżŁŚŻ"))
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def clean(text: str) -> str:
    text = _INVISIBLE.sub("", _SPACES.sub(" ", _LINE_ENDS.sub("\n", text)))
    text = unicodedata.normalize("NFC", text)
    return text if text.endswith("\n") else text + "\n"


@frozen
class Source:
    """A file's text. `name` is how messages call it, and tells it from every other file."""

    name: str
    text: str = field(converter=clean)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def excerpt(self, span: Span) -> str:
        """The text of a span, on one line."""
        lines = self.lines[span.line - 1 : span.end_line] or [""]
        lines[-1] = lines[-1][: span.end_column - 1]
        lines[0] = lines[0][span.column - 1 :]
        return " ".join(line.strip() for line in lines)


def decode(name: str, data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1250. Raises Mistake for anything else."""
    start = Span.start_of(name)
    if len(data) > limits.FILE_BYTES:
        message = tr(
            "this file is larger than the limit of {limit} bytes", limit=figure(limits.FILE_BYTES)
        )
        raise mistake("too-large", message, start, tr("split it, and join the parts with include"))
    encoding = _encoding(data)
    hint = tr("save it again as UTF-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = tr(
            "this file looks like {upper}, but part of it is in another encoding",
            upper=encoding.upper(),
        )
        raise mistake("encoding", message, Span(name, line, 1, line, 1), hint) from None
    if "\0" in text:
        raise mistake("encoding", tr("this is not a text file"), start, hint)
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:200]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "utf-8" if _POLISH_IN_UTF8.search(data) else "windows-1250"
    return "utf-8"
