"""Reads one cell as a number, a flag, a value, a tally or a list of keywords. Raises BadCell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bulawa.sheets.transcript import BadCell
from bulawa.sheets.vocabulary import Field, Vocabulary, plain
from dsl import limits
from dsl.diagnostics import suggestion
from dsl.words import language, tr

BLANKS = ("", "-", "–", "—", "−")
_YES = ("yes", "y", "true", "x", "1", "1.0", "tak", "t", "prawda", "✓", "✔")
_NO = ("no", "n", "false", "0", "0.0", "nie", "falsz")
_WHOLE = re.compile(r"([+-]?) ?0*([0-9]{1,12})(?:[.,]0{0,2}|[.,]0{4,})?")
_SPREADSHEET_ERROR = re.compile(r"#[A-ZĄĆĘŁŃÓŚŹŻ/0. ]{3,}[!?]|#N/[AD]|Err:\d+|Błąd:\d+")


def refuse_spreadsheet_error(text: str) -> None:
    if text == "#FORMULA!":
        message = tr("this formula has no saved result")
        raise BadCell("bad-cell", message, tr("open the workbook in a spreadsheet, and save it"))
    if _SPREADSHEET_ERROR.fullmatch(text):
        message = tr(
            "the spreadsheet took this cell for a formula, and saved an error in its place"
        )
        hint = tr("type it again; before text that starts with +, - or =, put an apostrophe")
        raise BadCell("bad-cell", message, hint)


def whole_number(text: str) -> int:
    if found := _WHOLE.fullmatch(re.sub("[–—−]", "-", text)):
        if int(found[2]) > limits.LARGEST_NUMBER:
            raise BadCell("too-large", tr("a number is at most {most}", most=limits.LARGEST_NUMBER))
        return int(found[1] + found[2])
    hint = None
    if re.fullmatch(r"[0-9]*\+?[*xX?]", text):
        hint = tr("for a value that varies, write a number here and let the card's text change it")
    elif re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[0-9]{1,2}[.-][^\W\d]{3}", text):
        hint = tr("the spreadsheet has made a date of it; format the column as text")
    raise BadCell("bad-cell", tr("{text} is not a whole number", text=_short(text)), hint)


def flag(text: str) -> bool:
    if plain(text) not in (*_YES, *_NO):
        raise BadCell("bad-cell", tr("{text} is neither yes nor no", text=_short(text)))
    return plain(text) in _YES


def one_of(text: str, spellings: Mapping[str, str], shown: Sequence[str], code: str) -> str:
    """The key of which `text` is a spelling. `shown` is what to offer instead."""
    if plain(text) in spellings:
        return spellings[plain(text)]
    message = tr("{text} is not one of: {known}", text=_short(text), known=", ".join(shown))
    raise BadCell(code, message, suggestion(_short(text), shown))


def keywords(text: str, known: Mapping[str, str]) -> list[str]:
    """Words with only spaces between them are one keyword, unless each is a known one."""
    found = []
    for item in re.split(r"[,;/|+•·\n]|[>\]] *[<\[]", text):
        words = item.strip(" \t<>[].").split()
        if words and plain(" ".join(words)) in known:
            found.append(known[plain(" ".join(words))])
        elif all(plain(word) in known for word in words):
            found += [known[plain(word)] for word in words]
        else:
            name = re.sub("[-'’]", "_", "_".join(words).upper())
            if not re.fullmatch(r"[^\W\d]\w{0,59}", name):
                message = tr("{text} cannot be a keyword", text=_short(" ".join(words)))
                hint = tr("a keyword is a word or a few; put commas between keywords")
                raise BadCell("bad-cell", message, hint)
            found.append(name)
    return list(dict.fromkeys(found))


class FieldReader:
    """Reads the cells of a column that holds one or several fields."""

    def __init__(self, vocabulary: Vocabulary, fields: Sequence[Field]) -> None:
        self._vocabulary = vocabulary
        self._fields = fields
        names = [each.name for each in fields]
        self._settings = {
            word: values
            for key, values in vocabulary.settings()
            if next(iter(values)) in names
            for word in vocabulary.spellings(key)[:-1]
        }
        self._counted = {plain(word): name for name in names for word in vocabulary.counted(name)}
        # "2 red dice" may stand in the column Dice.
        self._fillers = {plain(word) for name in names for word in vocabulary.spellings(name)}
        words = sorted({*self._counted, *self._fillers}, key=len, reverse=True)
        whole = [re.escape(each) + r"(?![^\W\dx])" * each[-1].isalpha() for each in words]
        self._token = re.compile("|".join([*whole, r"[0-9]{1,9}", r"[^\W\d]+", r"\S"]))

    def read(self, text: str) -> dict[str, str]:
        """The fields that the cell gives, each with its value as a rule file writes it."""
        for word, values in self._settings.items():
            if plain(word).replace(" ", "") == plain(text).replace(" ", ""):
                return values
        field = self._fields[0]
        if len(self._fields) > 1 or (self._counted and not _WHOLE.fullmatch(text)):
            return {name: str(count) for name, count in self._tally(text).items()}
        if field.is_flag:
            return {field.name: "yes" if flag(text) else "no"}
        if field.values:
            shown = [self._vocabulary.word(each, language()) for each in field.values]
            spellings = self._vocabulary.by_spelling(field.values)
            text = str(whole_number(text)) if _WHOLE.fullmatch(text) else text
            return {field.name: one_of(text, spellings, shown, "bad-cell")}
        try:
            return {field.name: str(whole_number(text))}
        except BadCell as error:
            if self._settings and not error.hint:
                error.hint = tr("write a number, or: {known}", known=", ".join(self._settings))
            raise

    def _tally(self, text: str) -> Counter[str]:
        total = Counter[str]()
        if _WHOLE.fullmatch(text) and whole_number(text) == 0:
            return total
        tokens = self._token.findall(plain(text)[:500])
        tokens = [each for each in tokens if each in self._counted or each not in self._fillers]
        shape = "".join(map(self._shape, tokens))
        for group in re.finditer("[^,]+", shape):
            mine = tokens[group.start() : group.end()]
            readings = [self._count(mine, group[0], each) for each in ("(?:Nx?)?W", "W(?:x?N)?")]
            found = [each for each in readings if each is not None]
            if not found or found[0] != found[-1] or len(text) > 500:
                raise self._unread(text)
            total.update(found[0])
        if not total:
            raise self._unread(text)
        return total

    def _shape(self, token: str) -> str:
        if token in self._counted:
            return "W"
        if token in (",", ";", "+", "i", "oraz", "and", "&"):
            return ","
        return "x" if token in ("x", "×", "*") else "N" if token.isdecimal() else "?"

    def _count(self, tokens: list[str], shape: str, item: str) -> Counter[str] | None:
        if not re.fullmatch(f"(?:{item})+", shape):
            return None
        counts = Counter[str]()
        for found in re.finditer(item, shape):
            by_shape = dict(zip(found[0], tokens[found.start() : found.end()], strict=True))
            counts[self._counted[by_shape["W"]]] += int(by_shape.get("N", 1))
        return counts

    def _unread(self, text: str) -> BadCell:
        words = [
            words[0] for each in self._fields if (words := self._vocabulary.counted(each.name))
        ]
        hint = tr("give each of these a column of its own")
        if "?" in text or "\ufffd" in text:
            hint = tr("its icons were lost when it was saved; save it as CSV UTF-8 or as .xlsx")
        elif words:
            example = f"{words[0]}{words[0]}{words[-1]}"
            hint = tr(
                "write, say, {icons} or 2 {first}, 1 {last}",
                icons=example,
                first=words[0],
                last=words[-1],
            )
        known = ", ".join(self._vocabulary.word(each.name, language()) for each in self._fields)
        message = tr(
            "{text} does not say how many there are of: {known}",
            text=_short(text),
            known=" ".join(words) or known,
        )
        return BadCell("bad-cell", message, hint)


def _short(text: str) -> str:
    return text if len(text) <= 40 else text[:40] + "…"
