/* Frames, decisions and chance, as in interpreter/runtime.py. */

static const int32_t NO_ANSWER[MOVE_WIDTH] = {NONE};

INLINE void tick(State *s, int32_t site) {
  if (--s->steps < 0) fail(s, FAULT_ENDLESS_LOOP, site);
}

INLINE void use_eye(State *s, int32_t eye) { s->eye = eye; }

INLINE int32_t is_at_work(const Work *work, int32_t lists) {
  for (const Work *other = work->outer; other; other = other->outer) {
    int32_t same = other->function == work->function;
    for (int32_t at = 0; same && at < lists; at++) same = are_equal(other->key[at], work->key[at]);
    if (same) return 1;
  }
  return 0;
}

INLINE void start_work(State *s, Work *work, int32_t site) {
  work->depth = work->outer ? work->outer->depth + 1 : 0;
  if (work->depth >= MOST_RULE_DEPTH) fail(s, FAULT_ENDLESS_RULE, site);
  s->at_work = work;
}

INLINE int32_t *top_frame(State *s) { return s->stack + s->frame; }

static inline int32_t running(const State *s, int32_t procedure, int32_t has_first, int32_t first) {
  for (int32_t at = s->frame; at != NONE; at = s->stack[at + CALLER])
    if (s->stack[at + PROCEDURE] == procedure && (!has_first || s->stack[at + FRAME_HEAD] == first))
      return 1;
  return 0;
}

INLINE void check_depth(State *s, int32_t site) {
  if (s->depth >= MOST_DEPTH) fail(s, FAULT_ENDLESS_EVENTS, site);
}

INLINE int32_t *push(State *s, int32_t procedure, int32_t resume, int32_t locals) {
  if (ESTIMATE != NONE && procedure == TURN && !running(s, TURN, 0, 0)) s->turns++;
  int32_t start = s->stack_used, caller = s->frame, *frame = s->stack + start;
  if (start > STACK_ROOM - FRAME_HEAD - locals) fail(s, FAULT_TOO_MANY_ELEMENTS, NONE);
  s->frame = start;
  s->stack_used = start + FRAME_HEAD + locals;
  s->depth++;
  frame[PROCEDURE] = procedure;
  frame[RESUME] = resume;
  frame[CALLER] = caller;
  memset(frame + FRAME_HEAD, 0, locals * sizeof(int32_t));
  return frame;
}

INLINE int32_t pop(State *s, const int32_t *frame) {
  s->stack_used = s->frame;
  s->frame = frame[CALLER];
  s->depth--;
  return frame[RESUME];
}

static int32_t unwind(State *s, int32_t procedure) {
  while (top_frame(s)[PROCEDURE] != procedure) pop(s, top_frame(s));
  s->result = NONE;
  return pop(s, top_frame(s));
}

INLINE void open_listing(State *s, int32_t seat) {
  s->eye = 1 << seat;
  s->move_count = s->has_required = 0;
}

/* An illegal move is written too, and then written over: that is quicker than a branch that is hard
 * to foresee. So are the moves past the limit, when all that matters is that it has been passed. */
INLINE void offer(State *s, int32_t is_legal, List move, int32_t is_required) {
  if (ANY_REQUIRED && RARELY(is_required != s->has_required)) {
    if (!is_required) return;
    s->has_required = 1;
    s->move_count = 0;
  }
  int32_t count = s->move_count;
  for (int32_t at = 0; at < move.count; at++) s->moves[count * MOVE_WIDTH + at] = move.at[at];
  s->move_count = count + (is_legal & (count <= MOST_MOVES));
}

INLINE void answer(State *s, int32_t seat, int32_t position) {
  s->answer = s->moves + position * MOVE_WIDTH;
  if (ANY_HIDDEN && is_tracked(s)) single_out_answer(s, seat);
  if (counts_cards(s)) note_answer(s);
}

INLINE void decide(State *s, int32_t seat, int32_t position) {
  answer(s, seat, position);
  s->decisions++;
  s->steps = MOST_STEPS;
}

/* Closes a listing. Whether the game has to stop and wait for the player. */
static inline int32_t must_ask(State *s, int32_t seat, int32_t automatic, int32_t site,
                               int32_t resume) {
  int32_t count = s->move_count;
  s->eye = PUBLIC_EYE;
  if (count == 0) {
    s->answer = NO_ANSWER;
    return 0;
  }
  if (automatic && count == 1) {
    answer(s, seat, 0);
    return 0;
  }
  if (count > MOST_MOVES) fail(s, FAULT_TOO_MANY_MOVES, site);
  if (s->decisions < s->random_until) {
    decide(s, seat, below(&s->chooser, count));
    return 0;
  }
  if (s->decisions >= MOST_DECISIONS) fail(s, FAULT_ENDLESS_GAME, site);
  s->to_move = seat;
  s->awaited = site;
  s->resume = resume;
  return 1;
}

INLINE void happen(State *s, List options, int32_t chance, int32_t outcome) {
  s->result = outcome;
  if (ANY_HIDDEN && CHANCE_IS_PIECE[chance] && is_tracked(s))
    single_out(s, options, outcome, NONE, 0);
}

/* A chance step. Whether the game has to stop and wait for its outcome. */
INLINE int32_t must_wait(State *s, List options, int32_t chance, int32_t resume) {
  if (options.count == 1) {
    s->result = options.at[0];
    return 0;
  }
  if (RARELY(s->explicit_chance)) {
    s->option_count = copied(s->moves, options).count;
    s->move_count = 0;
    s->awaited = chance;
    s->resume = resume;
    return 1;
  }
  int32_t outcome = options.at[below(&s->generator, options.count)];
  happen(s, options, chance, CHANCE_IS_PIECE[chance] ? first_alike(s, options, outcome) : outcome);
  return 0;
}
