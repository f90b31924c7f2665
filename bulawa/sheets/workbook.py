"""Reads the visible tabs of an .xlsx workbook, as the values that its author sees."""

import io
import re
import warnings
import zipfile
from datetime import date, time, timedelta
from typing import Any

import openpyxl

from bulawa.sheets import WORKBOOK_BYTES
from bulawa.sheets.grid import ROWS, Tab, tidy, too_large, trimmed
from dsl.diagnostics import Mistake, Span, mistake
from dsl.words import tr

# Pictures pasted into a workbook are never unpacked, and do not count toward this.
UNPACKED_BYTES = 12_000_000
TABS = 100
# Formatting alone can make a small file stand for billions of empty cells.
CELLS = 2_500_000

_ESCAPED = re.compile("_x(00[01][0-9A-F])_")
_UNCALCULATED = re.compile(rb"(?:</f>|<f[^<>]*/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")


def read_workbook(name: str, data: bytes) -> list[Tab]:
    if len(data) > WORKBOOK_BYTES:
        raise too_large(name, tr("{count} bytes", count=WORKBOOK_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(name, data)
    except Mistake:
        raise
    except Exception:
        # A damaged archive fails in zipfile, zlib, the XML parser or openpyxl, each in its own way.
        message = tr("this workbook is damaged, or is not an .xlsx file")
        hint = tr("save it as .xlsx or as CSV UTF-8")
        raise mistake("unreadable", message, Span.start_of(name), hint) from None


def _read(name: str, data: bytes) -> list[Tab]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [each for each in archive.infolist() if not each.filename.startswith("xl/media/")]
        if sum(each.file_size for each in parts) > UNPACKED_BYTES:
            raise too_large(name, tr("{count} bytes, unpacked", count=UNPACKED_BYTES))
        uncalculated = any(_UNCALCULATED.search(archive.read(each)) for each in parts)
    values = _cells(name, data, formulas=False)
    if uncalculated:
        # A formula that no spreadsheet has worked out yet must not pass for an empty cell.
        for tab, formulas in zip(values, _cells(name, data, formulas=True), strict=True):
            for row, written in zip(tab.rows, formulas.rows, strict=False):
                row += [""] * (len(written) - len(row))
                row[:] = [each or other for each, other in zip(row, written, strict=False)]
    return values


def _cells(name: str, data: bytes, *, formulas: bool) -> list[Tab]:
    book: Any = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False
    )
    if len(book.worksheets) > TABS:
        raise too_large(name, tr("{count} tabs", count=TABS))
    tabs, visited = [], 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs record a wrong size, which would hide rows.
            sheet.reset_dimensions()
            rows: list[list[str]] = []
            for number, row in enumerate(sheet.iter_rows(), 1):
                visited += 1 + len(row)
                if visited > CELLS:
                    raise too_large(name, tr("{count} cells, formatted ones included", count=CELLS))
                cells = trimmed(name, list(map(_text, row))) if row else []
                if cells and number > ROWS:
                    raise too_large(name, tr("{count} rows", count=ROWS))
                if number <= ROWS:
                    rows.append(cells)
            tabs.append(Tab(" ".join(tidy(sheet.title).split()), rows))
    return tabs


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.12g}"
        case date() | time() | timedelta():
            return str(value).removesuffix(" 00:00:00")
        case str() if cell.data_type == "e":
            return value
        case _ if cell.data_type == "f":
            return "#FORMULA!"
    return tidy(_ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value)))
