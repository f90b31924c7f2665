/* What each seat remembers, as in interpreter/memory.py. Only `hide` matters in a playout. */

INLINE int32_t remembers(const State *s) { return RARELY(s->watch) && s->watch->remembers; }

INLINE List contents(const State *s, int32_t zone) { return pooled(s, &s->zones[zone].pieces); }

INLINE int32_t hideout_of(const State *s, int32_t piece) {
  return PILES[s->pieces[piece].zone].hideout;
}

INLINE int32_t sight_for(const Pile *pile, int32_t controller, int32_t down) {
  if (pile->sight && !down) return pile->sight;
  return REFEREE_EYE | (controller == NONE ? 0 : 1 << controller);
}

INLINE int32_t is_shown(const Piece *row) {
  const Pile *pile = &PILES[row->zone];
  return pile->sight != ALL_EYES && row->sight != sight_for(pile, row->controller, 0);
}

INLINE int32_t look_alike(const Piece *first, const Piece *second) {
  return first->back == second->back && first->owner == second->owner;
}

/* For a piece that has just been laid out. */
static void start_doubting(State *s, int32_t piece) {
  const Piece *row = &s->pieces[piece];
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    int32_t is_unknown = PILES[row->zone].is_deck && !(row->sight >> seat & 1);
    s->watch->doubt[seat][piece] = is_unknown ? hideout_of(s, piece) : 0;
  }
}

static void rule_out(const State *s, int32_t *doubt, int32_t zone) {
  List pile = contents(s, zone);
  int32_t hideout = PILES[zone].hideout;
  for (int32_t at = 0; at < pile.count; at++)
    if (doubt[pile.at[at]]) return;
  for (int32_t piece = 0; piece < s->piece_count; piece++)
    if (doubt[piece] & hideout && hideout_of(s, piece) == hideout) return;
  for (int32_t piece = 0; piece < s->piece_count; piece++) doubt[piece] &= ~hideout;
}

/* Here and in `lose_track`, only the pieces that look `like` another count, if one is given. */
APART void hide(State *s, List pieces, const Piece *like, int32_t spared) {
  for (int32_t at = 0; at < pieces.count; at++) {
    Piece *row = &s->pieces[pieces.at[at]];
    if (!is_shown(row) || (like && !look_alike(row, like))) continue;
    row->sight &= spared | sight_for(&PILES[row->zone], row->controller, 0);
    s->shown -= !is_shown(row);
  }
}

APART void lose_track(State *s, List pieces, const Piece *like, int32_t chooser) {
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    int32_t *doubt = s->watch->doubt[seat], cleared = 1;
    for (int32_t at = 0; at < pieces.count && seat != chooser; at++) {
      int32_t piece = pieces.at[at], hideout = hideout_of(s, piece);
      const Piece *row = &s->pieces[piece];
      if (doubt[piece] || row->sight >> seat & 1 || (like && !look_alike(row, like))) continue;
      if (!(hideout & cleared)) {
        cleared |= hideout;
        rule_out(s, doubt, row->zone);
      }
      if (hideout != 1) doubt[piece] = hideout;
    }
  }
}

/* Whether singling a piece out can change what anybody sees or remembers. */
INLINE int32_t is_tracked(const State *s) { return s->shown || remembers(s); }

APART void single_out(State *s, List among, int32_t chosen, int32_t chooser, int32_t is_open) {
  const Piece *like = &s->pieces[chosen];
  if (hideout_of(s, chosen) == 1) return;
  if (!is_open && s->shown) hide(s, among, like, chooser == NONE ? 0 : 1 << chooser);
  if (remembers(s)) lose_track(s, among, like, chooser);
}

APART void single_out_answer(State *s, int32_t seat) {
  const Offer *offer = &OFFERS[s->answer[0]];
  List is_piece = row(IS_PIECE, IS_PIECE_STARTS, s->answer[0]);
  for (int32_t at = offer->given; at < is_piece.count; at++) {
    if (!is_piece.at[at]) continue;
    int32_t piece = s->answer[1 + at];
    const Piece *row = &s->pieces[piece];
    int32_t is_public = row->sight & PUBLIC_EYE && row->controller != seat;
    single_out(s, contents(s, row->zone), piece, seat, offer->is_open || is_public);
  }
}

static void learn(const State *s, int32_t *doubt, int32_t piece) {
  const Piece *row = &s->pieces[piece];
  int32_t hideout = hideout_of(s, piece), surest = NONE, count = 0;
  int32_t *twins = s->watch->twins;
  for (int32_t other = 0; other < s->piece_count; other++) {
    const Piece *each = &s->pieces[other];
    if (each->card != row->card || each->owner != row->owner || !(doubt[other] & hideout)) continue;
    twins[count++] = other;
    if (surest == NONE || doubt[other] < doubt[surest]) surest = other;
  }
  if (count > 1) {
    int32_t least = doubt[surest];
    doubt[surest] = doubt[piece];
    while (count) doubt[twins[--count]] |= least;
  }
  doubt[piece] = 0;
}

static void spread(const State *s, int32_t *doubt, int32_t piece, int32_t target) {
  int32_t old = hideout_of(s, piece), new = PILES[target].hideout;
  if (old == new) return;
  rule_out(s, doubt, target);
  for (int32_t each = 0; each < s->piece_count; each++)
    if ((doubt[each] & (old | new)) == old && look_alike(&s->pieces[each], &s->pieces[piece]))
      doubt[each] |= new;
}

APART void follow(State *s, int32_t piece, int32_t sight, int32_t target) {
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    int32_t *doubt = s->watch->doubt[seat];
    if (!doubt[piece]) continue;
    if (sight >> seat & 1)
      learn(s, doubt, piece);
    else
      spread(s, doubt, piece, target);
  }
}
