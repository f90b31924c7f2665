"""Gives each of some cards a slot of its own, at random among those that it may take."""

from collections.abc import Sequence

from interpreter import pcg


class Matching:
    """`slots[card]` lists where a card may go, and `filled` maps each slot to its card."""

    def __init__(self, slots: Sequence[Sequence[int]], generator: int) -> None:
        self.slots = slots
        self.generator = generator
        self.filled: dict[int, int] = {}

    def complete(self) -> bool:
        """Places the cards in order; put the choosiest first. False if it cannot be done."""
        return all(self._place(card, set()) for card in range(len(self.slots)))

    def _place(self, card: int, tried: set[int]) -> bool:
        """In a free slot at random; failing that, in the first whose card can go elsewhere."""
        filled = self.filled
        if free := [slot for slot in self.slots[card] if slot not in filled]:
            self.generator, index = pcg.below(self.generator, len(free))
            filled[free[index]] = card
            return True
        for slot in self.slots[card]:
            if slot not in tried:
                tried.add(slot)
                if self._place(filled[slot], tried):
                    filled[slot] = card
                    return True
        return False
