/* Deals afresh the faces that a seat does not know, as interpreter/resampling.py does. What does
 * not depend on the seed is prepared once for all the deals of a search. */

typedef struct {
  int32_t hideouts, card, owner;
} Face;

typedef struct {
  int32_t count;
  Face faces[PIECES + 1];
  /* The pieces whose face is unknown. Those that look alike are together, in the piles' order. */
  int32_t slots[PIECES + 1];
  /* For each face, the slots that look like it. For each slot, the face that it has been dealt. */
  int32_t first[PIECES + 1], end[PIECES + 1], dealt[PIECES + 1];
  int32_t tried[PIECES + 1], free[PIECES + 1];
} Dealer;

static int32_t comes_later(const State *s, const int32_t *doubt, int32_t first, int32_t second) {
  const Piece *one = &s->pieces[first], *other = &s->pieces[second];
  int32_t face = doubt[first] ? NONE : one->card, its_face = doubt[second] ? NONE : other->card;
  if (face != its_face) return face > its_face;
  if (one->back != other->back) return one->back > other->back;
  if (one->owner != other->owner) return one->owner > other->owner;
  return one->sight != other->sight ? one->sight > other->sight : one->marked > other->marked;
}

static void tidy(State *s, const int32_t *doubt, int32_t index, int32_t seat) {
  const Pile *pile = &PILES[index];
  const Zone *zone = &s->zones[index];
  int32_t *pieces = s->pool + zone->pieces.start, is_hand = pile->sight == 0;
  if (pile->sight == ALL_EYES) return;
  if (is_hand ? s->pieces[pieces[0]].controller == seat : !pile->is_deck) return;
  for (int32_t next = zone->below + 1; next < zone->pieces.count - zone->above; next++) {
    int32_t piece = pieces[next], at = next;
    for (; at > zone->below && comes_later(s, doubt, pieces[at - 1], piece); at--)
      pieces[at] = pieces[at - 1];
    pieces[at] = piece;
  }
}

static int32_t is_dealt_later(Face first, Face second) {
  if (first.hideouts != second.hideouts) return first.hideouts > second.hideouts;
  return first.card != second.card ? first.card > second.card : first.owner > second.owner;
}

INLINE int32_t look_of(int32_t back, int32_t owner) { return back * (PLAYERS + 1) + owner; }

static void add_slot(Dealer *dealer, const State *s, int32_t piece, int32_t hideouts) {
  const Piece *row = &s->pieces[piece];
  Face face = {hideouts, row->card, row->owner};
  int32_t at = dealer->count;
  for (; at && is_dealt_later(dealer->faces[at - 1], face); at--)
    dealer->faces[at] = dealer->faces[at - 1];
  dealer->faces[at] = face;
  for (at = dealer->count++; at; at--) {
    const Piece *before = &s->pieces[dealer->slots[at - 1]];
    if (look_of(before->back, before->owner) <= look_of(row->back, row->owner)) break;
    dealer->slots[at] = dealer->slots[at - 1];
  }
  dealer->slots[at] = piece;
}

static void prepare_deals(Dealer *dealer, State *s, const int32_t *doubt, int32_t seat) {
  dealer->count = 0;
  for (int32_t index = 0; index < FIXED_ZONES + s->piece_count * PIECE_ZONES; index++) {
    List pile = contents(s, index);
    if (!pile.count || PILES[s->pieces[pile.at[0]].zone].gathered == index) continue;
    tidy(s, doubt, index, seat);
    for (int32_t at = 0; at < pile.count; at++)
      if (doubt[pile.at[at]] && s->pieces[pile.at[at]].zone == index)
        add_slot(dealer, s, pile.at[at], doubt[pile.at[at]]);
  }
  for (int32_t face = 0; face < dealer->count; face++) {
    Piece like = {.back = CARD_FACTS[dealer->faces[face].card].back, .owner = dealer->faces[face].owner};
    int32_t at = 0;
    while (at < dealer->count && !look_alike(&s->pieces[dealer->slots[at]], &like)) at++;
    dealer->first[face] = at;
    while (at < dealer->count && look_alike(&s->pieces[dealer->slots[at]], &like)) at++;
    dealer->end[face] = at;
  }
}

INLINE int32_t fits(const State *s, Face face, int32_t piece) {
  const Piece *row = &s->pieces[piece];
  const Pile *pile = &PILES[row->zone];
  if (!(face.hideouts & pile->hideout)) return 0;
  if (ANY_COVERING && pile->sizes && pile->sizes[face.card] != pile->sizes[row->card]) return 0;
  if (pile->zone == NONE) return 1;
  const int32_t *holds = &HOLDS[pile->zone * KINDS];
  return holds[CARD_FACTS[face.card].kind] || !holds[CARD_FACTS[row->card].kind];
}

/* A slot has been tried for the face that is being placed if `tried` has that face's `turn`. */
static int32_t place(Dealer *dealer, State *s, int32_t face, int32_t turn) {
  int32_t count = 0, first = dealer->first[face], end = dealer->end[face];
  for (int32_t slot = first; slot < end; slot++)
    if (dealer->dealt[slot] == NONE && fits(s, dealer->faces[face], dealer->slots[slot]))
      dealer->free[count++] = slot;
  if (count) {
    dealer->dealt[dealer->free[below(&s->generator, count)]] = face;
    return 1;
  }
  for (int32_t slot = first; slot < end; slot++) {
    if (dealer->tried[slot] == turn || !fits(s, dealer->faces[face], dealer->slots[slot])) continue;
    dealer->tried[slot] = turn;
    if (place(dealer, s, dealer->dealt[slot], turn)) {
      dealer->dealt[slot] = face;
      return 1;
    }
  }
  return 0;
}

/* `s` is a copy of the state that the deals were prepared on. */
static void deal(Dealer *dealer, State *s, uint64_t seed) {
  s->generator = seeded(seed);
  for (int32_t slot = 0; slot < dealer->count; slot++) dealer->dealt[slot] = dealer->tried[slot] = NONE;
  for (int32_t face = 0; face < dealer->count; face++) place(dealer, s, face, face);
  for (int32_t slot = 0; slot < dealer->count; slot++) {
    if (dealer->dealt[slot] == NONE) continue;
    Piece *row = &s->pieces[dealer->slots[slot]];
    row->card = dealer->faces[dealer->dealt[slot]].card;
    row->marked |= CARD_FACTS[row->card].unique;
  }
}
