/* The primitive changes to pieces, and the sources that list them, as in interpreter/pieces.py. */

INLINE int32_t face(const State *s, int32_t piece) {
  const Piece *row = &s->pieces[piece];
  return row->sight & s->eye ? row->card : row->back;
}

INLINE void mark(State *s, int32_t piece) { s->pieces[piece].marked = 1; }

static void show(State *s, int32_t piece, int32_t eyes) {
  Piece *row = &s->pieces[piece];
  if (!(eyes & ~row->sight)) return;
  s->shown -= is_shown(row);
  row->sight |= eyes;
  s->shown += is_shown(row);
  if (remembers(s)) follow(s, piece, eyes, row->zone);
}

/* Gives the position that the piece had. */
INLINE int32_t take_out(State *s, int32_t zone, int32_t piece) {
  Vector *vector = &s->zones[zone].pieces;
  int32_t *pile = s->pool + vector->start, at = --vector->count;
  /* One pass from the top both finds the piece and closes the gap. */
  for (int32_t carried = pile[at]; carried != piece;) {
    int32_t under = pile[--at];
    pile[at] = carried;
    carried = under;
  }
  return at;
}

INLINE void put_in(State *s, int32_t zone, int32_t piece, int32_t bottom) {
  Vector *vector = &s->zones[zone].pieces;
  *extend(s, vector, 1) = piece;
  if (RARELY(bottom)) {
    int32_t *pile = s->pool + vector->start;
    memmove(pile + 1, pile, (vector->count - 1) * sizeof(int32_t));
    pile[0] = piece;
  }
}

INLINE List covered(const Pile *pile, int32_t card) {
  return row(COVERED, COVERED_STARTS, pile->covered + pile->sizes[card]);
}

INLINE void leave(State *s, int32_t piece, int32_t source) {
  const Pile *old = &PILES[source];
  Zone *zone = &s->zones[source];
  if (ANY_COVERING && old->sizes) {
    List piles = covered(old, s->pieces[piece].card);
    for (int32_t at = 0; at < piles.count; at++) take_out(s, piles.at[at], piece);
    return;
  }
  int32_t position = take_out(s, source, piece);
  if (position < zone->below)
    zone->below--;
  else if (position > zone->pieces.count - zone->above)
    zone->above--;
}

INLINE void enter(State *s, int32_t piece, int32_t target, int32_t bottom) {
  const Pile *new = &PILES[target];
  if (ANY_COVERING && new->sizes) {
    List piles = covered(new, s->pieces[piece].card);
    for (int32_t at = 0; at < piles.count; at++) put_in(s, piles.at[at], piece, bottom);
  } else {
    put_in(s, target, piece, bottom);
  }
  if (new->is_deck) ++*(bottom ? &s->zones[target].below : &s->zones[target].above);
}

INLINE void arrive(State *s, int32_t piece, const Pile *old, const Pile *new) {
  Piece *row = &s->pieces[piece];
  if (ANY_GATHERED && old->gathered != NONE) take_out(s, old->gathered, piece);
  if (ANY_GATHERED && new->gathered != NONE) put_in(s, new->gathered, piece, 0);
  row->arrival = ++s->clock;
  if (row->marked) {
    drop_everywhere(s, ENTRY_BOUND, piece);
    if (new->zone != NONE) {
      for (int32_t at = 0; at < PIECE_CELLS; at++)
        s->cells[FIXED_CELLS + piece * PIECE_CELLS + at] = FIRST_PIECE_CELLS[at];
      row->marked = CARD_FACTS[row->card].unique;
    }
  }
}

static void relocate(State *s, int32_t site, int32_t piece, int32_t target, int32_t bottom,
                     int32_t down) {
  Piece *row = &s->pieces[piece];
  int32_t source = row->zone;
  const Pile *old = &PILES[source], *new = &PILES[target];
  if (ANY_COVERING && new->sizes && !covered(new, row->card).count)
    fail(s, FAULT_OFF_THE_BOARD, site);

  if (s->shown) s->shown -= is_shown(row);
  int32_t was_controller = row->controller, was_down = row->down, was_seen = row->sight;
  int32_t changes_zone = old->zone != new->zone;
  if (new->seat != NONE)
    row->controller = new->seat;
  else if (PIECE_ZONES && new->piece != NONE)
    row->controller = s->pieces[new->piece].controller;
  else if (changes_zone && target != GONE)
    row->controller = row->owner;
  row->down = new->sight == ALL_EYES ? down : 0;
  if (target != GONE) row->sight = sight_for(new, row->controller, row->down);
  if (remembers(s) && was_seen != ALL_EYES) follow(s, piece, row->sight, target);

  leave(s, piece, source);
  enter(s, piece, target, bottom);
  row->zone = target;
  if (changes_zone) arrive(s, piece, old, new);
  if (ANY_STANDING && CARD_FACTS[row->card].standing_count && (old->bears_text || new->bears_text))
    if (changes_zone || row->controller != was_controller || row->down != was_down)
      refresh(s, piece);
  if (counts_cards(s)) note_move(s, piece, old, new);
}

/* Stacks what a piece holds on `pending`, so that it comes off in order. Gives the new count. */
static int32_t stack_held(const State *s, int32_t piece, int32_t *pending, int32_t count) {
  for (int32_t zone = PIECE_ZONES - 1; zone >= 0; zone--) {
    List held = contents(s, FIXED_ZONES + piece * PIECE_ZONES + zone);
    while (held.count) pending[count++] = held.at[--held.count];
  }
  return count;
}

static void remove_piece(State *s, int32_t *pending, int32_t first) {
  take_room(s, pending, 1);
  pending[0] = first;
  for (int32_t count = 1; count;) {
    int32_t piece = pending[--count];
    if (s->pieces[piece].zone == GONE) continue;
    relocate(s, NONE, piece, GONE, 0, 0);
    count = stack_held(s, piece, pending, count);
  }
}

/* Gives the `count` pieces of `pending` to a player, and all that they hold. */
APART void hand_over(State *s, int32_t *pending, int32_t count, int32_t player) {
  while (count) {
    int32_t piece = pending[--count];
    Piece *row = &s->pieces[piece];
    const Pile *pile = &PILES[row->zone];
    if (row->controller == player || pile->zone == NONE) continue;
    if (pile->seat != NONE) {
      relocate(s, NONE, piece, row->zone + (player - pile->seat) * pile->stride, 0, row->down);
    } else {
      s->shown -= is_shown(row);
      row->controller = player;
      row->sight |= sight_for(pile, player, row->down);
      if (remembers(s)) follow(s, piece, row->sight, row->zone);
      s->shown += is_shown(row);
      row->marked = 1;
      refresh(s, piece);
    }
    count = stack_held(s, piece, pending, count);
  }
}

static void control(State *s, int32_t *pending, int32_t piece, int32_t player) {
  take_room(s, pending, 1);
  pending[0] = piece;
  hand_over(s, pending, 1, player);
}

INLINE int32_t is_held_by_removed(const State *s, int32_t zone) {
  return PIECE_ZONES && PILES[zone].piece != NONE && s->pieces[PILES[zone].piece].zone == GONE;
}

static inline void move(State *s, int32_t *room, int32_t site, int32_t piece, int32_t target,
                        int32_t bottom, int32_t down) {
  if (s->pieces[piece].zone == GONE) return;
  if (is_held_by_removed(s, target)) {
    remove_piece(s, room, piece);
    return;
  }
  int32_t controller = s->pieces[piece].controller;
  relocate(s, site, piece, target, bottom, down);
  if (PIECE_ZONES && RARELY(s->pieces[piece].controller != controller)) {
    take_room(s, room, 1);
    hand_over(s, room, stack_held(s, piece, room, 0), s->pieces[piece].controller);
  }
}

static void flip(State *s, int32_t piece, int32_t down) {
  Piece *row = &s->pieces[piece];
  const Pile *pile = &PILES[row->zone];
  if (row->down == down || pile->sight != ALL_EYES || pile->zone == NONE) return;
  row->down = down;
  row->sight = sight_for(pile, row->controller, down);
  if (remembers(s)) follow(s, piece, row->sight, row->zone);
  refresh(s, piece);
}

static void shuffle(State *s, int32_t deck) {
  s->zones[deck].below = s->zones[deck].above = 0;
  if (s->shown) hide(s, contents(s, deck), NULL, 0);
  if (remembers(s)) lose_track(s, contents(s, deck), NULL, NONE);
}

static int32_t add_row(State *s, int32_t site, int32_t card) {
  if (s->piece_count >= PIECES) fail(s, FAULT_TOO_MANY_PIECES, site);
  int32_t piece = s->piece_count++;
  s->pieces[piece] = (Piece){.zone = GONE, .sight = ALL_EYES, .marked = CARD_FACTS[card].unique};
  for (int32_t at = 0; at < PIECE_CELLS; at++)
    s->cells[FIXED_CELLS + piece * PIECE_CELLS + at] = FIRST_PIECE_CELLS[at];
  for (int32_t at = 0; at < PIECE_ZONES; at++)
    s->zones[FIXED_ZONES + piece * PIECE_ZONES + at] = (Zone){{0, 0, 0}, 0, 0};
  return piece;
}

static void create(State *s, int32_t site, int32_t card, int32_t owner, int32_t target,
                   int32_t down) {
  int32_t piece;
  if (s->released.count) {
    int32_t *released = s->pool + s->released.start;
    piece = released[0];
    memmove(released, released + 1, --s->released.count * sizeof(int32_t));
    s->pieces[piece].marked = 1;
  } else {
    piece = add_row(s, site, card);
  }
  Piece *row = &s->pieces[piece];
  row->card = card;
  row->back = CARD_FACTS[card].back;
  row->owner = row->controller = owner;
  for (int32_t seat = 0; remembers(s) && seat < PLAYERS; seat++) s->watch->doubt[seat][piece] = 0;
  put_in(s, GONE, piece, 0);
  if (!is_held_by_removed(s, target)) relocate(s, site, piece, target, 0, down);
  s->result = piece;
}

static void note_used(const State *s, int32_t *used, int32_t value) {
  if (value >= 0 && value < s->piece_count) used[value] = 1;
}

static void release(State *s, int32_t *used) {
  if (!s->zones[GONE].pieces.count) return;
  take_room(s, used, 1);
  memset(used, 0, s->piece_count * sizeof(int32_t));
  for (int32_t hook = 0; hook < HOOKS; hook++) {
    List fields = entries(s, hook);
    for (int32_t at = 0; at < fields.count; at++)
      if (at % ENTRY_WIDTHS[hook] >= ENTRY_SOURCE) note_used(s, used, fields.at[at]);
  }
  for (const Variable *each = VARIABLES; each < VARIABLES + PIECE_VARIABLES; each++) {
    for (int32_t holder = 0; holder < (each->kinds ? s->piece_count : each->holders); holder++) {
      if (each->kinds && s->pieces[holder].zone == GONE) continue;
      if (each->kinds && !each->kinds[CARD_FACTS[s->pieces[holder].card].kind]) continue;
      note_used(s, used, s->cells[each->base + holder * each->stride]);
    }
  }
  Vector *gone = &s->zones[GONE].pieces;
  int32_t left = 0;
  for (int32_t at = 0; at < gone->count; at++) {
    int32_t piece = s->pool[gone->start + at];
    *(used[piece] ? &s->pool[gone->start + left++] : extend(s, &s->released, 1)) = piece;
  }
  gone->count = left;
}

INLINE List drawable(const State *s, int32_t deck) {
  const Zone *zone = &s->zones[deck];
  List pile = contents(s, deck);
  if (!zone->below && !zone->above) return pile;
  int32_t skipped = zone->above || zone->below == pile.count ? pile.count - 1 : zone->below;
  return (List){pile.at + skipped, pile.count - skipped};
}

INLINE int32_t is_plain(const Piece *row) { return !(row->marked | row->down); }

INLINE int32_t are_alike(const Piece *plain, const Piece *other) {
  return other->card == plain->card && other->zone == plain->zone && other->owner == plain->owner &&
         is_plain(other);
}

static List distinct(State *s, int32_t *room, List pieces, List pinned) {
  int32_t count = 0;
  for (int32_t at = 0; at < pieces.count; at++) {
    int32_t piece = pieces.at[at];
    const Piece *row = &s->pieces[piece];
    /* Only from the first piece of the same card on can there be one that is like it. An entry of
     * `firsts` that is left from an earlier list points at no such piece. */
    int32_t other = s->firsts[row->card];
    if (other >= count || s->pieces[room[other]].card != row->card)
      other = s->firsts[row->card] = count;
    int32_t is_alone = other == count || !is_plain(row) || is_in(piece, pinned);
    for (; other < count && room[other] != piece; other++)
      if (!is_alone && are_alike(row, &s->pieces[room[other]]) && !is_in(room[other], pinned))
        break;
    if (other == count) room[count++] = piece;
  }
  return (List){room, count};
}

INLINE List distinct_in_zone(State *s, int32_t *room, List pieces, List pinned) {
  /* A zone has no piece twice, so only two plain ones can be the same. */
  for (int32_t at = 0, plain = 0; s->has_copies && at < pieces.count; at++)
    if ((plain += is_plain(&s->pieces[pieces.at[at]])) > 1)
      return distinct(s, room, pieces, pinned);
  return pieces;
}

INLINE int32_t first_alike(const State *s, List pieces, int32_t piece) {
  const Piece *row = &s->pieces[piece];
  if (s->has_copies && is_plain(row))
    for (int32_t at = 0; at < pieces.count; at++)
      if (are_alike(row, &s->pieces[pieces.at[at]])) return pieces.at[at];
  return piece;
}
