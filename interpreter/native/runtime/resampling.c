/* Deals afresh the faces that a seat does not know, as interpreter/resampling.py does. What does
 * not depend on the seed is prepared once for all the deals of a search. */

/* An unknown card. It may go to the slots from `first` up to `end`, which look like it. */
typedef struct {
  int32_t hideouts, card, first, end;
  int32_t is_like_previous; /* whether it fits just where the face before it does */
} Face;

typedef struct {
  int32_t count;
  Face faces[PIECES + 1];
  /* The pieces whose face is unknown. Those that look alike are together, in the piles' order. */
  int32_t slots[PIECES + 1];
  /* For each slot, the face that it has been dealt, and the last face that it was tried for. */
  int32_t dealt[PIECES + 1], tried[PIECES + 1];
  /* The free slots that the latest face fitted. */
  int32_t free[PIECES + 1], free_count;
  /* Faces and slots, each packed into one number by which it sorts. */
  uint64_t face_keys[PIECES + 1], slot_keys[PIECES + 1];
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

INLINE void insert_key(uint64_t *keys, int32_t at, uint64_t key) {
  for (; at && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
  keys[at] = key;
}

INLINE uint32_t look_of(int32_t back, int32_t owner) { return (uint32_t)back << 8 | (owner + 1); }

static void gather(Dealer *dealer, State *s, const int32_t *doubt, int32_t seat) {
  int32_t count = 0;
  for (int32_t index = 0; index < FIXED_ZONES + s->piece_count * PIECE_ZONES; index++) {
    List pile = contents(s, index);
    if (!pile.count || PILES[s->pieces[pile.at[0]].zone].gathered == index) continue;
    tidy(s, doubt, index, seat);
    for (const int32_t *piece = pile.at; piece < pile.at + pile.count; piece++) {
      const Piece *row = &s->pieces[*piece];
      if (!doubt[*piece] || row->zone != index) continue;
      uint64_t look = look_of(row->back, row->owner), hideouts = doubt[*piece];
      insert_key(dealer->face_keys, count, hideouts << 32 | look_of(row->card, row->owner));
      insert_key(dealer->slot_keys, count, look << 32 | (uint32_t)count << 16 | *piece);
      count++;
    }
  }
  dealer->count = count;
}

static void prepare_deals(Dealer *dealer, State *s, const int32_t *doubt, int32_t seat) {
  gather(dealer, s, doubt, seat);
  const uint64_t *slots = dealer->slot_keys;
  int32_t count = dealer->count, first = 0, end = 0;
  for (int32_t at = 0; at < count; at++) {
    Face *face = &dealer->faces[at];
    uint64_t key = dealer->face_keys[at];
    int32_t card = (uint32_t)key >> 8, owner = (int32_t)(key & 255) - 1;
    uint32_t look = look_of(CARD_FACTS[card].back, owner);
    int32_t is_new_look = first == end || slots[first] >> 32 != look;
    if (is_new_look) {
      for (first = 0; first < count && slots[first] >> 32 != look;) first++;
      for (end = first; end < count && slots[end] >> 32 == look;) end++;
    }
    *face = (Face){(int32_t)(key >> 32), card, first, end, 0};
    if (!is_new_look && !ANY_COVERING && face[-1].hideouts == face->hideouts)
      face->is_like_previous = CARD_FACTS[face[-1].card].kind == CARD_FACTS[card].kind;
    dealer->slots[at] = slots[at] & 0xFFFF;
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

static void find_free(Dealer *dealer, const State *s, Face face) {
  int32_t count = 0;
  for (int32_t slot = face.first; slot < face.end; slot++)
    if (dealer->dealt[slot] == NONE && fits(s, face, dealer->slots[slot]))
      dealer->free[count++] = slot;
  dealer->free_count = count;
}

INLINE void take_free(Dealer *dealer, State *s, int32_t face) {
  int32_t at = below(&s->generator, dealer->free_count--), *free = dealer->free;
  dealer->dealt[free[at]] = face;
  memmove(free + at, free + at + 1, (dealer->free_count - at) * sizeof(int32_t));
}

/* Puts a face in a free slot at random; failing that, in the first whose face can go elsewhere.
 * `turn` is the face that all this is for. */
static int32_t place(Dealer *dealer, State *s, int32_t face, int32_t turn) {
  find_free(dealer, s, dealer->faces[face]);
  if (dealer->free_count) {
    take_free(dealer, s, face);
    return 1;
  }
  for (int32_t slot = dealer->faces[face].first; slot < dealer->faces[face].end; slot++) {
    if (dealer->tried[slot] == turn || !fits(s, dealer->faces[face], dealer->slots[slot])) continue;
    dealer->tried[slot] = turn;
    if (place(dealer, s, dealer->dealt[slot], turn)) {
      dealer->dealt[slot] = face;
      dealer->free_count = 0;
      return 1;
    }
  }
  return 0;
}

/* `s` is a copy of the state that the deals were prepared on. */
static void deal(Dealer *dealer, State *s, uint64_t seed) {
  s->generator = seeded(seed);
  for (int32_t slot = 0; slot < dealer->count; slot++)
    dealer->dealt[slot] = dealer->tried[slot] = NONE;
  for (int32_t face = 0; face < dealer->count; face++) {
    if (dealer->faces[face].is_like_previous && dealer->free_count)
      take_free(dealer, s, face);
    else
      place(dealer, s, face, face);
  }
  for (int32_t slot = 0; slot < dealer->count; slot++) {
    if (dealer->dealt[slot] == NONE) continue;
    Piece *row = &s->pieces[dealer->slots[slot]];
    row->card = dealer->faces[dealer->dealt[slot]].card;
    row->marked |= CARD_FACTS[row->card].unique;
  }
}
