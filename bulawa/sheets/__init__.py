"""Card sheets. See docs/sheets.md.

Reading: bytes -> tabs of text (grid, workbook) -> columns (headings) -> cards (rows, cells) -> the
text of an expansion (convert, transcript). What the words in a sheet mean comes from the game's
rule files (vocabulary). Writing goes the other way (bulawa/exporting).
"""

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers", ".gsheet")
WORKBOOK_BYTES = 50_000_000
