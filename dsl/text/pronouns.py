"""Ties each pronoun of a reading to the one thing that it can mean.

That is a thing just introduced ("Choose a card."), which then takes the pronoun's place. Otherwise
it is the only fitting mention earlier in the same sentence, or in the last sentence that has any.
"""

from attrs import evolve

from dsl import ast
from dsl.text.misreadings import Misreading, UnclearPronoun
from dsl.text.phrasebook import Phrasebook
from dsl.text.readings import JOINED, Reading, make
from dsl.words import tr


def resolve(book: Phrasebook, reading: Reading, text: str) -> Reading:
    resolver = _Resolver(book, text)
    sentences = []
    for sentence in reading.children if reading.phrase is JOINED else [reading]:
        resolver.mentions.append([])
        sentences.append(resolver.whole(sentence))
        if resolver.introduced:
            raise resolver.unused()
    return make(JOINED, sentences, reading.start, reading.end)


def _noun(reading: Reading) -> str | None:
    return reading.phrase.mention.noun.text if reading.phrase.mention else None


def _is_constant(reading: Reading) -> bool:
    """Whether saying it again would mean the same thing."""
    phrase = reading.phrase
    return bool(phrase.value and not (phrase.body or phrase.about or reading.children))


class _Resolver:
    def __init__(self, book: Phrasebook, text: str) -> None:
        self.book = book
        self.text = text
        self.mentions: list[list[Reading]] = []
        self.introduced: list[Reading] = []
        self.visited: dict[int, Reading] = {}

    def words(self, reading: Reading) -> str:
        return self.text[reading.start : reading.end]

    def unused(self) -> Misreading:
        chosen = self.introduced[-1]
        message = tr('the text does nothing with "{words}"', words=self.words(chosen))
        return Misreading("never-acts", message, chosen.start, chosen.end)

    def whole(self, reading: Reading) -> Reading:
        visited = self._visit(reading)
        if visited is None:
            raise self.unused()
        return visited

    def _visit(self, reading: Reading) -> Reading | None:
        """None for an introduction, which is left out."""
        if id(reading) in self.visited:
            # A paraphrase has used one slot twice, and means the same thing both times.
            return self._pointing(reading, self.visited[id(reading)])
        visited = self._first_visit(reading)
        if visited and visited.phrase.mention:
            self.visited[id(reading)] = visited
        return visited

    def _first_visit(self, reading: Reading) -> Reading | None:
        phrase = reading.phrase
        if phrase.refers_to:
            return self._pronoun(reading)
        if phrase.introduces:
            self.introduced.append(self.whole(reading.children[0]))
            self.mentions[-1] = [m for m in self.mentions[-1] if m is not self.introduced[-1]]
            return None
        if phrase is JOINED:
            kept = [each for each in map(self._visit, reading.children) if each]
            return make(JOINED, kept, reading.start, reading.end) if kept else None
        children = list(reading.children)
        for at in sorted(range(len(children)), key=lambda at: children[at].start):
            children[at] = self.whole(children[at])
        reading = evolve(reading, children=tuple(children))
        if phrase.mention:
            self.mentions[-1].append(reading)
        return reading

    def _pronoun(self, pronoun: Reading) -> Reading:
        nouns, sort = pronoun.phrase.refers_to, pronoun.phrase.sort
        new = [
            each for each in self.introduced if _noun(each) in nouns and each.phrase.sort == sort
        ]
        if len(new) == 1:
            self.introduced = [each for each in self.introduced if each is not new[0]]
            # What was chosen only to be spoken of is what the rest of the sentence speaks of.
            self.mentions[-1] = new
            return new[0]
        fitting = ([each for each in said if _noun(each) in nouns] for said in self.mentions[::-1])
        found = new or next(filter(None, fitting), [])
        found = list({each if _is_constant(each) else id(each): each for each in found}.values())
        if len(found) != 1 or _is_nothing(found[0]):
            raise self._unclear(pronoun, found)
        return self._pointing(pronoun, found[0])

    def _pointing(self, words: Reading, antecedent: Reading) -> Reading:
        """The standard way for these words to speak of the antecedent."""
        sort, noun = words.phrase.sort, _noun(antecedent)
        usual = next((each for each in self.book.by_sort[sort] if noun in each.refers_to), None)
        if usual is None or (_is_constant(antecedent) and antecedent.phrase.sort == sort):
            return evolve(antecedent, start=words.start, end=words.end)
        return Reading(usual, (), None, words.start, words.end, antecedent)

    def _unclear(self, pronoun: Reading, found: list[Reading]) -> Misreading:
        hint = tr("say what is meant, instead of pointing back at it")
        if len(found) > 1:
            first, second = map(self.words, found[:2])
            hint = tr('it could be "{first}" or "{second}"', first=first, second=second)
        return UnclearPronoun(self.text, pronoun.start, pronoun.end, hint, final=bool(found))


def _is_nothing(mention: Reading) -> bool:
    """A phrase that `mentions nothing` names a thing that no later word can get hold of."""
    assert mention.phrase.mention
    value = mention.phrase.mention.value
    return isinstance(value, ast.Name) and value.text == "nothing"
