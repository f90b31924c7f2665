/* Counts what happens to each seat's cards, as interpreter/native/matches.py defines it. */

INLINE int32_t counts_cards(const State *s) { return RARELY(s->watch) && s->watch->counts_cards; }

/* For its owner, else its controller, else the seat `otherwise`. */
static void tally(State *s, int32_t piece, int32_t what, int32_t otherwise) {
  const Piece *row = &s->pieces[piece];
  int32_t seat = row->owner != NONE ? row->owner : row->controller;
  if (seat == NONE) seat = otherwise;
  if (seat != NONE) s->watch->counts[seat][row->card][what]++;
}

APART void note_effect(State *s, int32_t source) {
  if (source >= 0) tally(s, source, FIRED, NONE);
}

/* The argument at that position, if it is a piece that an action's move picks. */
static int32_t picked_by(const int32_t *move, int32_t at) {
  const Offer *offer = &OFFERS[move[0]];
  if (offer->procedure == NONE || at < offer->given || at >= offer->arguments) return NONE;
  return row(IS_PIECE, IS_PIECE_STARTS, move[0]).at[at] ? move[1 + at] : NONE;
}

APART void note_answer(State *s) {
  for (int32_t at = 0; at < MOVE_WIDTH; at++) s->watch->picked[at] = picked_by(s->answer, at);
}

static void note_offers(State *s) {
  for (int32_t position = 0; position < s->move_count; position++) {
    for (int32_t at = 0; at < MOVE_WIDTH; at++) {
      int32_t piece = picked_by(s->moves + position * MOVE_WIDTH, at);
      if (piece != NONE) tally(s, piece, OFFERED, NONE);
    }
  }
}

APART void note_move(State *s, int32_t piece, const Pile *old, const Pile *new) {
  if (new->zone == NONE) return;
  if (old->is_deck && !new->is_deck) tally(s, piece, DRAWN, NONE);
  if (old->in_play || old->zone == new->zone) return;
  if (!new->in_play && !is_in(piece, (List){s->watch->picked, MOVE_WIDTH})) return;
  tally(s, piece, new->in_play ? PLAYED : SPENT, old->seat);
  for (int32_t at = 0; at < MOVE_WIDTH; at++)
    if (s->watch->picked[at] == piece) s->watch->picked[at] = NONE;
}

static void note_end(State *s) {
  for (int32_t piece = 0; piece < s->piece_count; piece++) {
    const Pile *pile = &PILES[s->pieces[piece].zone];
    if (pile->sight == 0 && !pile->is_deck) tally(s, piece, HELD, NONE);
  }
}
