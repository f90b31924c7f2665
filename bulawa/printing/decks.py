"""Chooses the cards to print, and how many of each."""

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from bulawa.card_sets import CardSet
from bulawa.errors import RulesError
from bulawa.printing.faces import Back, Designer, Face
from bulawa.printing.layout import PALETTE, layout_of
from bulawa.printing.pictures import Album
from bulawa.problems import present
from dsl import ast
from dsl.program import Audience, Card, Program


@frozen
class Stack:
    card: Card
    copies: int
    face: Face
    back: Back


@frozen
class Deck:
    stacks: list[Stack]
    drawings: dict[str, str]
    album: Album


def deck_of(cards: CardSet, wanted: Sequence[str], language: str) -> Deck:
    """With `wanted` armies, those alone. Each army gets a set of the cards that every player has,
    as long as the game has seats for them. Raises BulawaError."""
    program = cards.program
    layout = layout_of(program, cards.linked)
    if layout.faults:
        raise RulesError(present(layout.faults, cards.linked.sources))
    album = Album(cards.shelf.paths)
    designer = Designer(cards, layout, album, language)
    armies = cards.armies(wanted)
    seats = min(len(armies) or program.player_counts[-1], program.player_counts[-1])
    listed = [(army.name, card, copies) for army in armies for card, copies in army.cards]
    each_player = program.player_cards if armies else cards.own(program.player_cards)
    listed += [("", card, copies * seats) for card, copies in each_player]
    listed += [("", *each) for each in ([] if wanted else cards.own(program.table_cards))]
    listed += [("", card, 1) for card in ([] if wanted else _made_in_play(cards))]
    stacks = []
    for army, index, copies in listed:
        card = program.cards[index]
        face, back = designer.face(card, army), designer.back(card, army)
        if _is_pawn(program, index):
            faces = (evolve(face, colour=each) for each in PALETTE[:seats])
            stacks += [Stack(card, copies // seats, each, back) for each in faces]
        else:
            stacks.append(Stack(card, copies, face, back))
    return Deck(stacks, designer.drawings, album)


def _is_pawn(program: Program, index: int) -> bool:
    """Whether each player has the card in plain view, with no army to tell whose it is."""
    start = program.kinds[program.cards[index].kind].starts_in
    is_open = start is not None and program.zones[start].faces is Audience.ALL
    decks = (program.player_cards, program.table_cards)
    is_players, is_shared = (index in dict(each) for each in decks)
    return is_open and is_players and not is_shared and not program.armies


def _made_in_play(cards: CardSet) -> list[int]:
    """The cards that a rule file declares in no army or deck, which only a rule can bring in."""
    program = cards.program
    files = (part.file for part in cards.linked.parts if not part.file.source.is_sheet)
    alone = {x.span for file in files for x in file.declarations if isinstance(x, ast.Card)}
    decks = (program.table_cards, program.player_cards, *(army.cards for army in program.armies))
    dealt = {card for deck in decks for card, _ in deck}
    return [
        index
        for index, card in enumerate(program.cards)
        if card.span in alone and card.span.file in cards.files and index not in dealt
    ]


def changed_since(deck: Deck, earlier: Iterable[Stack]) -> Deck:
    """What has to be printed by somebody who already has the `earlier` cards."""
    # An army's default colour moves when another is added, which is no reason to print it again.
    had = Counter[Face]()
    for stack in earlier:
        had[evolve(stack.face, colour="")] += stack.copies
    parts = Counter(evolve(each.face, colour="") for each in deck.stacks)
    needed = []
    for stack in deck.stacks:
        face = evolve(stack.face, colour="")
        # A pawn has a stack for each seat, and they share the earlier copies.
        needed.append(evolve(stack, copies=stack.copies - had[face] // parts[face]))
    return evolve(deck, stacks=[each for each in needed if each.copies > 0])
