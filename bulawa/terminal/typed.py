"""From a line that a person typed to the moves that it may mean."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bulawa.terminal.menu import Menu, best_matches, tokens
from bulawa.terminal.scene import Scene
from dsl.source import quoted
from dsl.types import Values, definite
from interpreter.naming import Namer, seat_name, words_of
from interpreter.state import RawMove

_FEWEST_LETTERS = 3


def spelt_moves(scene: Scene, line: str) -> list[RawMove]:
    """The legal moves that the line spells in full."""
    namer, moves = Namer(scene.s.plan, scene.s.glimpse, scene.eye), scene.s.moves
    found = namer.find(words_of(line), moves) or namer.find(language_free(scene, line), moves)
    return [moves[at] for at in found]


def matching_moves(menu: Menu, line: str) -> list[RawMove]:
    """What is on the screen comes first, then any move that has those words."""
    scene = menu.scene
    if spelt := spelt_moves(scene, line):
        return spelt
    if found := best_matches(line, [[option.label] for option in menu.options]):
        return [move for at in found for move in menu.options[at].moves]
    namer = Namer(scene.s.plan, scene.s.glimpse, scene.eye)
    for moves in (menu.moves, scene.s.moves):
        texts = zip(map(menu.label, moves), namer.moves(moves), strict=True)
        if found := best_matches(line, list(texts)):
            return [moves[at] for at in found]
    return []


def in_context(menu: Menu, line: str) -> str:
    """The line as a whole move: after what has been picked, or after the only verb there is."""
    scene = menu.scene
    verbs = {offer.verb for offer in scene.program.offers}
    if set(language_free(scene, line)[:1]) & verbs:
        return line
    if menu.chosen:
        return f"{menu.label(menu.chosen)} {line}"
    wanting = {move[0] for move in menu.moves if len(move) > 1}
    is_only = len(wanting) == 1 and len({move[0] for move in menu.moves}) == 1
    return f"{menu.label((wanting.pop(),))} {line}" if is_only else line


def language_free(scene: Scene, typed: str, *, in_part: bool = False) -> list[str]:
    """What was typed, with the game's words for things put back into the names that moves use.
    With `in_part`, the start of any word of a name will do, if only one name has it, and so
    will a piece's name followed by where it stands."""
    program, voice = scene.program, scene.voice
    offers = [*program.offers, *(program.offers[move[0]] for move in scene.s.moves)]
    verbs = {tuple(tokens(voice.verb(each.verb))): each.verb for each in offers}
    verbs |= {tuple(tokens(each.verb)): each.verb for each in offers}
    names = {tuple(tokens(voice.player(n))): seat_name(n) for n in range(program.players)}
    for of in {definite(each.type) for offer in offers for each in offer.parameters}:
        if isinstance(of, Values):
            names |= {tuple(tokens(voice.value(of, n))): name for n, name in enumerate(of.names)}
    for card in {scene.s.card[piece] for piece in scene.in_sight()}:
        name = program.cards[card].name
        names[tuple(tokens(scene.lexicon.card_name(card)))] = quoted(name)
    words = words_of(re.sub("[→)]", " ", typed).replace("(", " at "))
    result: list[str] = []
    while words:
        known = names if result else verbs
        lengths = range(min(len(words), 8), 0, -1)
        length = next((n for n in lengths if tuple(tokens(" ".join(words[:n]))) in known), 0)
        whole = known[tuple(tokens(" ".join(words[:length])))] if length else None
        if in_part and not whole and words[0] != "at":
            shortened = ((n, _only_name(known, tokens(" ".join(words[:n])))) for n in lengths)
            length, whole = next((each for each in shortened if each[1]), (0, None))
        result.append(whole or words[0])
        del words[: length or 1]
    return list(_with_standings(scene, result)) if in_part else result


def _with_standings(scene: Scene, words: Sequence[str]) -> Iterator[str]:
    namer = Namer(scene.s.plan, scene.s.glimpse, scene.eye)
    glimpses = map(scene.s.glimpse, scene.in_sight())
    standing = {(namer.face(each), namer.place(each)) for each in glimpses}
    for at, word in enumerate(words):
        # A last word is rather where the move goes.
        if 0 < at < len(words) - 1 and (words[at - 1], word) in standing:
            yield "at"
        yield word


def _only_name(known: Mapping[tuple[str, ...], str], starts: Sequence[str]) -> str | None:
    """A letter or two may rather be a number or a square."""
    found = {
        name
        for words, name in known.items()
        if all(any(word.startswith(start) for word in words) for start in starts)
    }
    is_telling = min(map(len, starts), default=0) >= _FEWEST_LETTERS
    return found.pop() if is_telling and len(found) == 1 else None
