/* Reads and writes a State as the row of integers that interpreter/native/packing.py lays out.
 * One function walks it both ways, so that the two cannot differ. */

typedef struct {
  int32_t *at, *end;
  int32_t is_reading;
  int32_t length;
} Tape;

/* Gives the next number when reading, and `value` when writing. What does not fit is only counted.
 */
APART int32_t pass(Tape *tape, int32_t value) {
  tape->length++;
  if (tape->at == tape->end) return value;
  return tape->is_reading ? *tape->at++ : (*tape->at++ = value);
}

#define PASS(place) ((place) = pass(tape, (place)))

APART void pass_numbers(Tape *tape, int32_t *numbers, int32_t count) {
  for (int32_t at = 0; at < count; at++) PASS(numbers[at]);
}

/* `spare` places are left free after it, so that a playout seldom has to grow it. */
APART void pass_pooled(Tape *tape, State *s, Vector *vector, int32_t spare) {
  int32_t count = pass(tape, vector->count);
  if (tape->is_reading) {
    *vector = (Vector){0, 0, 0};
    extend(s, vector, count + spare);
    vector->count = count;
  }
  pass_numbers(tape, s->pool + vector->start, count);
}

static void pass_pieces(Tape *tape, State *s) {
  for (Piece *row = s->pieces; row < s->pieces + s->piece_count; row++) {
    PASS(row->card), PASS(row->back), PASS(row->owner), PASS(row->controller), PASS(row->zone);
    PASS(row->down), PASS(row->sight), PASS(row->arrival), PASS(row->marked);
  }
  for (int32_t zone = 0; zone < FIXED_ZONES + s->piece_count * PIECE_ZONES; zone++) {
    pass_pooled(tape, s, &s->zones[zone].pieces, PIECES == 0 ? 0 : FIXED_ZONES < 64 ? 6 : 1);
    PASS(s->zones[zone].below), PASS(s->zones[zone].above);
  }
}

static void pass_locals(Tape *tape, State *s, int32_t *frame) {
  List is_list = row(IS_LIST, IS_LIST_STARTS, frame[PROCEDURE]);
  int32_t *local = frame + FRAME_HEAD;
  for (int32_t at = 0; at < is_list.count; at++) {
    if (!is_list.at[at]) {
      pass_numbers(tape, local++, 1);
      continue;
    }
    Vector *vector = (Vector *)local;
    int32_t count = pass(tape, vector->count);
    if (tape->is_reading) keep(s, vector, (List){tape->at, count});
    pass_numbers(tape, s->stack + vector->start, count);
    local = (int32_t *)(vector + 1);
  }
}

static void pass_stack(Tape *tape, State *s) {
  int32_t depth = pass(tape, s->depth);
  for (int32_t level = 0; level < depth; level++) {
    int32_t *frame;
    if (tape->is_reading) {
      int32_t procedure = pass(tape, 0);
      frame = push(s, procedure, pass(tape, 0), locals_of(procedure));
    } else {
      frame = top_frame(s);
      for (int32_t above = depth - 1; above > level; above--) frame = s->stack + frame[CALLER];
      pass(tape, frame[PROCEDURE]), pass(tape, frame[RESUME]);
    }
    pass_locals(tape, s, frame);
  }
}

static void pass_awaited(Tape *tape, State *s) {
  if (s->status == DECISION || s->status == CHANCE) PASS(s->awaited), PASS(s->resume);
  if (s->status == CHANCE) pass_numbers(tape, s->moves, PASS(s->option_count));
  if (s->status != DECISION) return;
  PASS(s->to_move), PASS(s->move_count);
  for (int32_t *move = s->moves; move < s->moves + s->move_count * MOVE_WIDTH; move += MOVE_WIDTH)
    pass_numbers(tape, move + 1, OFFERS[PASS(move[0])].arguments);
}

static void pass_state(Tape *tape, State *s) {
  uint32_t low = pass(tape, (int32_t)s->generator),
           high = pass(tape, (int32_t)(s->generator >> 32));
  s->generator = (uint64_t)high << 32 | low;
  PASS(s->status), PASS(s->clock), PASS(s->decisions), PASS(s->steps), PASS(s->explicit_chance);
  PASS(s->piece_count);
  pass_numbers(tape, s->cells, FIXED_CELLS + s->piece_count * PIECE_CELLS);
  pass_pieces(tape, s);
  pass_pooled(tape, s, &s->released, 0);
  for (int32_t hook = 0; hook < HOOKS; hook++)
    pass_pooled(tape, s, &s->hooks[hook], ENTRY_WIDTHS[hook]);
  pass_stack(tape, s);
  pass_awaited(tape, s);
  int32_t has_memory = pass(tape, remembers(s));
  if (tape->is_reading) s->watch->remembers = has_memory;
  for (int32_t seat = 0; has_memory && seat < PLAYERS; seat++)
    pass_numbers(tape, s->watch->doubt[seat], s->piece_count);
}

static int32_t has_copies(State *s) {
  memset(s->firsts, 0, sizeof s->firsts);
  for (int32_t piece = 0; piece < s->piece_count; piece++)
    if (s->firsts[s->pieces[piece].card]++) return 1;
  return ANY_CREATED;
}

/* Gives whether the state fits. If not, it is left half read, with a fault. */
static int32_t read_state(State *s, int32_t *numbers, int32_t count) {
  s->turns = s->move_count = s->option_count = s->depth = s->stack_used = s->pool_used = 0;
  s->frame = NONE;
  if (CATCH(s->escape)) return 0;
  pass_state(&(Tape){numbers, numbers + count, 1, 0}, s);
  s->has_copies = has_copies(s);
  s->shown = 0;
  for (int32_t piece = 0; piece < s->piece_count; piece++) s->shown += is_shown(&s->pieces[piece]);
  return 1;
}

/* Gives how many numbers the state takes, whether or not they fit. */
static int32_t write_state(State *s, int32_t *numbers, int32_t room) {
  Tape tape = {numbers, numbers + room, 0, 0};
  pass_state(&tape, s);
  return tape.length;
}
