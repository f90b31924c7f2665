"""The few words that cannot be names. The set is closed: later syntax may not add to it."""

from collections.abc import Iterator

from dsl import ast
from dsl.diagnostics import Diagnostic
from dsl.trees import walk
from dsl.words import tr

# These join the parts of a clause. If they could be names, `lead wins` might also be a statement
# `lead` about `wins`, and every new statement would change the sense of some line.
JOINING = frozenset(
    {"and", "any", "are", "at", "choose", "chooses", "every", "has", "have", "if", "in", "is"}
    | {"look", "looks", "may", "not", "of", "or", "stop", "that", "there", "where", "win", "wins"}
    | {"your"}
)
# These are names already, and card text and other people's expansions rely on their sense.
RESERVED = JOINING | {"has_text", "it", "no", "nothing", "this", "yes", "you"}
# A phrase may still call its slot for a place so.
PLACE_SLOTS = frozenset({"at", "where"})

_TYPES = (ast.Kind, ast.Enumeration, ast.NamedPlaces, ast.Grid, ast.Track)
_NAMING = (
    *_TYPES,
    *(ast.Rule, ast.Procedure, ast.Action, ast.Keyword, ast.ChoiceOption, ast.NumberOption),
    *(ast.Field, ast.Variable, ast.Zone, ast.Seat, ast.Slot),
    *(ast.Binder, ast.Any, ast.Let, ast.Draw, ast.Create),
)


def misused(declaration: ast.Node) -> Iterator[Diagnostic]:
    for node in walk(declaration, ast.Node):
        for name in _declared_by(node):
            if isinstance(node, ast.Slot | ast.Phrase) and name.text in PLACE_SLOTS:
                continue
            # One of a type goes by the type's name in small letters.
            is_type = isinstance(node, _TYPES) and name is node.name
            word = name.text.lower() if is_type else name.text
            if word in RESERVED or (isinstance(node, ast.Seat) and word == "nobody"):
                message = tr("{word} is a word of the language, and cannot be a name", word=word)
                yield Diagnostic("reserved", message, name.span, tr("choose another name"))
            elif isinstance(node, ast.Kind) and name.text[0].islower():
                # Its cards start with it, and no word of the language has a capital.
                message = tr("the name of a kind starts with a capital letter")
                mended = name.text[0].upper() + name.text[1:]
                yield Diagnostic("reserved", message, name.span, replacement=mended)


def _declared_by(node: ast.Node) -> Iterator[ast.Name]:
    if isinstance(node, _NAMING) and node.name:
        yield node.name
    if isinstance(node, ast.Enumeration | ast.NamedPlaces | ast.ChoiceOption):
        yield from node.values
    elif isinstance(node, ast.PlainKeywords):
        yield from node.names
    elif isinstance(node, ast.Phrase):
        yield from node.about or ()
