/* Takes a game from one decision to the next, as interpreter/engine.py does. A fault leaves the
 * state BROKEN. */

APART void run_blocks(State *s, int32_t block) {
  while (block >= 0) block = go_on(s, block);
  s->status = block;
}

static void run(State *s, int32_t block) {
  s->eye = PUBLIC_EYE;
  s->option_count = 0;
  if (!CATCH(s->escape)) run_blocks(s, block);
}

static int32_t locals_of(int32_t procedure) {
  List is_list = row(IS_LIST, IS_LIST_STARTS, procedure);
  int32_t locals = 0;
  for (int32_t at = 0; at < is_list.count; at++)
    locals += is_list.at[at] ? sizeof(Vector) / sizeof(int32_t) : 1;
  return locals;
}

static void begin(State *s, int32_t procedure) {
  push(s, procedure, IDLE, locals_of(procedure));
  s->steps = MOST_STEPS;
  run(s, FIRST_BLOCKS[procedure]);
}

static void play(State *s, int32_t position) {
  decide(s, s->to_move, position);
  run(s, s->resume);
}

/* Plays on at random, for at most that many decisions. */
static void play_out(State *s, int32_t decisions) {
  if (s->status != DECISION || decisions <= 0) return;
  int32_t until = s->decisions + decisions;
  s->random_until = until < MOST_DECISIONS ? until : MOST_DECISIONS;
  play(s, below(&s->chooser, s->move_count));
  s->random_until = 0;
}

/* Works a function out into `result`. Whether that went without a fault; the state stays as it is.
 */
static int32_t evaluate(State *s, int32_t function, int32_t argument, int32_t eye) {
  volatile int32_t steps = s->steps, status = s->status, worked = 0;
  s->eye = eye;
  s->steps = MOST_STEPS;
  if (!CATCH(s->escape)) {
    s->result = value_of(s, function, argument);
    worked = 1;
  }
  s->steps = steps;
  s->status = status;
  return worked;
}
