/* Counts what happens to each seat's cards. Only the real line of play has a Watch. */

enum { DRAWN, PLAYED, HELD, FIRED, TALLIES };

struct Watch {
  int32_t counts[PLAYERS][CARDS + 1][TALLIES];
  /* The pieces that the latest action picked, and that have not been counted as played. */
  int32_t picked[MOVE_WIDTH];
};

static void tally(State *s, int32_t piece, int32_t what) {
  const Piece *row = &s->pieces[piece];
  int32_t seat = row->owner != NONE ? row->owner : row->controller;
  if (seat != NONE) s->watch->counts[seat][row->card][what]++;
}

APART void note_effect(State *s, int32_t source) {
  if (source >= 0) tally(s, source, FIRED);
}

APART void note_answer(State *s) {
  const Offer *offer = &OFFERS[s->answer[0]];
  List is_piece = row(IS_PIECE, IS_PIECE_STARTS, s->answer[0]);
  for (int32_t at = 0; at < MOVE_WIDTH; at++) {
    int32_t is_picked = at >= offer->given && at < is_piece.count && is_piece.at[at];
    s->watch->picked[at] = offer->is_action && is_picked ? s->answer[1 + at] : NONE;
  }
}

APART void note_move(State *s, int32_t piece, const Pile *old, const Pile *new) {
  if (old->zone == NONE || new->zone == NONE) return;
  if (old->is_deck && !new->is_deck) tally(s, piece, DRAWN);
  int32_t was_picked = old->zone != new->zone && is_in(piece, (List){s->watch->picked, MOVE_WIDTH});
  if (old->in_play || !(new->in_play || was_picked)) return;
  tally(s, piece, PLAYED);
  for (int32_t at = 0; at < MOVE_WIDTH; at++)
    if (s->watch->picked[at] == piece) s->watch->picked[at] = NONE;
}

static void note_end(State *s) {
  for (int32_t piece = 0; piece < s->piece_count; piece++) {
    const Pile *pile = &PILES[s->pieces[piece].zone];
    if (pile->sight == 0 && !pile->is_deck) tally(s, piece, HELD);
  }
}
