/* The clauses in force, as in interpreter/effects.py. A hook's entries are all of one width, with
 * NONE in the fields that an entry does not have. */

INLINE List entries(const State *s, int32_t hook) { return pooled(s, &s->hooks[hook]); }

static void add_entry(State *s, int32_t hook, List fields) {
  int32_t width = ENTRY_WIDTHS[hook], *entry = extend(s, &s->hooks[hook], width);
  entry[ENTRY_ARRIVAL] = ++s->clock;
  for (int32_t at = 1; at < width; at++) entry[at] = at <= fields.count ? fields.at[at - 1] : NONE;
}

static void attach(State *s, int32_t site, int32_t hook, List fields) {
  if (s->hooks[hook].count >= MOST_EFFECTS * ENTRY_WIDTHS[hook])
    fail(s, FAULT_TOO_MANY_EFFECTS, site);
  add_entry(s, hook, fields);
  int32_t bound = fields.at[ENTRY_BOUND - 1];
  if (bound != NONE) s->pieces[bound].marked = 1;
}

/* Drops a hook's entries that have both of those values in those fields. */
static void drop(State *s, int32_t hook, int32_t field, int32_t value, int32_t other,
                 int32_t also) {
  Vector *vector = &s->hooks[hook];
  int32_t width = ENTRY_WIDTHS[hook], *start = s->pool + vector->start, *left = start;
  for (int32_t *entry = start, *end = start + vector->count; entry < end; entry += width) {
    if (entry[field] == value && entry[other] == also) continue;
    if (left != entry) memmove(left, entry, width * sizeof(int32_t));
    left += width;
  }
  vector->count = (int32_t)(left - start);
}

static void drop_everywhere(State *s, int32_t field, int32_t value) {
  for (int32_t hook = 0; hook < HOOKS; hook++)
    if (s->hooks[hook].count) drop(s, hook, field, value, field, value);
}

static void detach(State *s, int32_t hook, int32_t arrival) {
  drop(s, hook, ENTRY_ARRIVAL, arrival, ENTRY_ARRIVAL, arrival);
}

static void expire(State *s, int32_t ends, int32_t becomes) {
  if (becomes == NONE) {
    drop_everywhere(s, ENTRY_ENDS, ends);
    return;
  }
  for (int32_t hook = 0; hook < HOOKS; hook++) {
    int32_t *start = s->pool + s->hooks[hook].start;
    for (int32_t at = ENTRY_ENDS; at < s->hooks[hook].count; at += ENTRY_WIDTHS[hook])
      if (start[at] == ends) start[at] = becomes;
  }
}

/* Puts a piece's standing clauses in force, or out of it, for where it now is. */
static void refresh(State *s, int32_t piece) {
  if (!ANY_STANDING) return;
  const Piece *row = &s->pieces[piece];
  const Pile *pile = &PILES[row->zone];
  const Standing *first = &STANDING[CARD_FACTS[row->card].first_standing];
  const Standing *end = first + CARD_FACTS[row->card].standing_count;
  for (const Standing *each = first; each < end; each++)
    if (s->hooks[each->hook].count)
      drop(s, each->hook, ENTRY_SOURCE, piece, ENTRY_ENDS, WITH_SOURCE);
  for (const Standing *each = first; each < end && !row->down; each++) {
    if (each->zone == NONE ? pile->in_play : each->zone == pile->zone) {
      int32_t fields[] = {each->clause, piece, row->controller, WITH_SOURCE, NONE};
      add_entry(s, each->hook, (List){fields, 5});
    }
  }
}
