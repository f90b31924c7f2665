/* The bots. bulawa/bots/search.py explains the method, and makes the very same choices: no
 * arithmetic is used here but what IEEE 754 rounds in one way. */

enum { RANDOM, GREEDY, MCTS };

/* A move of one seat, after what that seat has observed since the search's start. */
typedef struct {
  uint64_t key;
  double total;
  int32_t visits, offered;
} Edge;

typedef struct {
  double total;
  int32_t position;
} Candidate;

/* A playout stops at the decision `until`, or when the turn has changed so many times. */
typedef struct {
  int32_t turn, turns_left, until;
} Playout;

typedef struct {
  State *root, *world, *line, *trial;
  Dealer dealer;
  Candidate candidates[MOST_MOVES];
  Edge edges[2 * MOST_EDGES];
  uint32_t mask;
  int32_t edge_count, seat, sweeps, turns;
  uint64_t generator, observed[PLAYERS];
  /* Of the searching seat's scores so far, to gauge how much a difference between two means. */
  double samples, sum, squares;
} Search;

INLINE uint64_t mixed(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15u + 1;
  return hash ^ hash >> 29;
}

/* Names a move in a way that holds from one deal to the next. */
static uint64_t key_of(const State *s, int32_t position) {
  const int32_t *move = s->moves + position * MOVE_WIDTH;
  List is_piece = row(IS_PIECE, IS_PIECE_STARTS, move[0]);
  uint64_t key = mixed(1, move[0]);
  for (int32_t at = 0; at < is_piece.count; at++) {
    int32_t value = move[1 + at];
    if (is_piece.at[at] && value != NONE) {
      const Piece *piece = &s->pieces[value];
      key = mixed(mixed(key, piece->sight >> s->to_move & 1 ? piece->card : piece->back),
                  piece->zone);
      value = is_plain(piece) ? NONE : value;
    }
    key = mixed(key, (uint32_t)value);
  }
  return key;
}

/* The edge of that move, or else the free place for it. */
static Edge *edge_of(Search *search, const State *s, int32_t position) {
  uint64_t key = mixed(search->observed[s->to_move], key_of(s, position));
  for (uint32_t at = (uint32_t)(key >> 32);; at++) {
    Edge *edge = &search->edges[at & search->mask];
    if (!edge->offered) edge->key = key;
    if (edge->key == key) return edge;
  }
}

static void play_observed(Search *search, State *s, int32_t position) {
  int32_t offer = s->moves[position * MOVE_WIDTH];
  uint64_t key = key_of(s, position);
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    int32_t sees = seat == s->to_move || OFFERS[offer].is_open;
    search->observed[seat] = mixed(search->observed[seat], sees ? key : (uint64_t)offer);
  }
  play(s, position);
}

static double score(State *s, int32_t seat) {
  const int32_t *returns = s->cells + RETURN_CELLS;
  if (ESTIMATE == NONE) return s->status == OVER ? returns[seat] : 0;
  if (s->status == BROKEN || !evaluate(s, ESTIMATE, seat, 1 << seat)) return 0;
  if (s->status != OVER) return s->result;
  int32_t rival = PLAYERS > 1 ? INT32_MIN : 0;
  for (int32_t other = 0; other < PLAYERS; other++)
    if (other != seat && returns[other] > rival) rival = returns[other];
  return (double)s->result + WIN * ((returns[seat] > rival) - (returns[seat] < rival));
}

/* A move that was never tried, from a random one on; if there is none, the most promising. */
static int32_t select_move(Search *search, State *s, double spread) {
  int32_t position = below(&s->chooser, s->move_count), best = position;
  double best_bound = 0;
  for (int32_t count = 0; count < s->move_count; count++) {
    Edge *edge = edge_of(search, s, position);
    if (!edge->visits) return position;
    int32_t bits = 32 - __builtin_clz(++edge->offered);
    double bound = edge->total / edge->visits + spread * sqrt((double)bits / edge->visits);
    if (!count || bound > best_bound) best = position, best_bound = bound;
    position = position + 1 < s->move_count ? position + 1 : 0;
  }
  return best;
}

static double try_greedily(State *s, int32_t position) {
  int32_t seat = s->to_move, action = OFFERS[s->moves[position * MOVE_WIDTH]].procedure;
  play(s, position);
  for (int32_t left = FOLLOW_UPS; left && s->status == DECISION && running(s, action, 0, 0); left--)
    play_out(s, 1);
  return score(s, seat);
}

/* The best at a glance of a few moves, which are tried with other luck than the playout will have.
 */
static int32_t greedy_move(State *s, State *trial) {
  int32_t count = s->move_count, start = below(&s->chooser, count), best = start;
  int32_t glances = count < GLANCES ? count : GLANCES;
  double best_score = 0;
  for (int32_t glance = 0; count > 1 && glance < glances; glance++) {
    int32_t position = (start + glance * count / glances) % count;
    copy_state(trial, s);
    trial->generator = seeded(s->chooser);
    trial->chooser = s->chooser;
    double found = try_greedily(trial, position);
    if (!glance || found > best_score) best = position, best_score = found;
  }
  return best;
}

/* Tells one turn from another, and both from the time between turns. */
INLINE int32_t turn_of(const State *s) { return running(s, TURN, 0, 0) ? s->turns : NONE; }

/* Whether a playout goes on. It is asked once after each move. */
static int32_t goes_on(Playout *playout, const State *s) {
  if (s->status != DECISION) return 0;
  if (ESTIMATE != NONE && TURN != NONE && turn_of(s) != playout->turn) {
    playout->turn = turn_of(s);
    playout->turns_left--;
  }
  return playout->turns_left > 0 && s->decisions < playout->until;
}

/* The standard deviation of the searching seat's scores so far. */
static double spread_of(const Search *search) {
  double samples = search->samples ? search->samples : 1, mean = search->sum / samples;
  double variance = search->squares / samples - mean * mean;
  return variance > 0 ? sqrt(variance) : 0;
}

static double try_deeply(Search *search, State *s, int32_t position) {
  Edge *path[TREE_DEPTH];
  int32_t movers[TREE_DEPTH], length = 0, seats = 1 << search->seat;
  int32_t visits = search->sweeps, ripe = ESTIMATE == NONE ? 1 : RIPE;
  int32_t until = s->decisions + (ESTIMATE == NONE ? LONGEST_PLAYOUT : HORIZON);
  Playout playout = {turn_of(s), search->turns, until};
  for (int32_t seat = 0; seat < PLAYERS; seat++) search->observed[seat] = mixed(2, seat);
  play_observed(search, s, position);
  int32_t is_going = goes_on(&playout, s);
  for (; is_going && visits >= ripe && length < TREE_DEPTH; is_going = goes_on(&playout, s)) {
    position = select_move(search, s, spread_of(search));
    Edge *edge = edge_of(search, s, position);
    if (!(visits = edge->visits)) {
      if (search->edge_count == MOST_EDGES) break;
      search->edge_count++;
      edge->offered = 1;
    }
    seats |= 1 << s->to_move;
    path[length] = edge, movers[length++] = s->to_move;
    play_observed(search, s, position);
  }
  if (ESTIMATE == NONE)
    play_out(s, until - s->decisions);
  else
    for (; is_going; is_going = goes_on(&playout, s)) play(s, greedy_move(s, search->trial));

  double scores[PLAYERS];
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    scores[seat] = seats >> seat & 1 ? score(s, seat) : 0;
  for (int32_t at = 0; at < length; at++) path[at]->total += scores[movers[at]], path[at]->visits++;
  double own = scores[search->seat];
  search->samples += 1, search->sum += own, search->squares += own * own;
  return own;
}

static void deal_world(Search *search) {
  uint32_t seed = below(&search->generator, UINT32_MAX);
  copy_state(search->world, search->root);
  deal(&search->dealer, search->world, seed);
  search->world->chooser = seeded(~(uint64_t)seed);
}

/* How many turns a playout has to take, to see a few moves ahead. */
static int32_t turns_to_look(Search *search) {
  State *s = search->world;
  deal_world(search);
  Playout playout = {turn_of(s), HORIZON, s->decisions + 3 * FEW_MOVES};
  do play(s, greedy_move(s, search->trial));
  while (goes_on(&playout, s));
  int32_t turns =
      (HORIZON - playout.turns_left) * FEW_MOVES / (s->decisions - search->root->decisions);
  return turns > 1 ? turns : 1;
}

/* Tries each of the first candidates once, all on the same deal and with the same luck. */
static void sweep(Search *search, int32_t count, int32_t deeply) {
  deal_world(search);
  for (Candidate *each = search->candidates; each < search->candidates + count; each++) {
    State *s = each + 1 < search->candidates + count ? search->line : search->world;
    if (s != search->world) copy_state(s, search->world);
    s->chooser = search->world->chooser;
    each->total += deeply ? try_deeply(search, s, each->position) : try_greedily(s, each->position);
  }
  search->sweeps += deeply;
}

/* Best first. Equals keep their order, which is random. */
static void rank(Candidate *candidates, int32_t count) {
  for (int32_t next = 1; next < count; next++) {
    Candidate taken = candidates[next];
    int32_t at = next;
    for (; at && candidates[at - 1].total < taken.total; at--) candidates[at] = candidates[at - 1];
    candidates[at] = taken;
  }
}

static void clear_tree(Search *search, int32_t iterations, int32_t moves) {
  uint32_t size = 2;
  while (size < 2 * MOST_EDGES && size / 2 < (uint32_t)iterations + moves) size *= 2;
  memset(search->edges, 0, size * sizeof(Edge));
  search->mask = size - 1;
  search->edge_count = search->sweeps = 0;
  search->samples = search->sum = search->squares = 0;
}

/* Gives how many candidates are left. */
static int32_t halve(Search *search, int32_t count, int32_t iterations) {
  clear_tree(search, iterations, count);
  search->turns = 1;
  if (ESTIMATE != NONE) {
    if (TURN != NONE && iterations >= GAUGED_FROM) search->turns = turns_to_look(search);
    sweep(search, count, 0);
    rank(search->candidates, count);
    if (count > 2 + iterations / 3) count = 2 + iterations / 3;
  }
  for (; count > 1 && iterations > 0; count = (count + 1) / 2) {
    int32_t rounds = 32 - __builtin_clz(count - 1), sweeps = iterations / (rounds * count);
    do {
      sweep(search, count, 1);
      iterations -= count;
    } while (--sweeps > 0);
    rank(search->candidates, count);
  }
  return count;
}

/* The position of the move that a bot takes. The state must remember, unless the bot is RANDOM. */
static int32_t choose(Search *search, const State *s, int32_t bot, int32_t iterations,
                      uint64_t *generator) {
  int32_t count = s->move_count;
  if (bot == RANDOM || count == 1) return below(generator, count);
  search->generator = seeded(below(generator, UINT32_MAX));
  search->seat = s->to_move;
  copy_state(search->root, s);
  search->root->explicit_chance = 0;
  prepare_deals(&search->dealer, search->root, s->watch->doubt[s->to_move], s->to_move);
  for (int32_t position = 0; position < count; position++) {
    int32_t at = below(&search->generator, position + 1);
    search->candidates[position] = search->candidates[at];
    search->candidates[at] = (Candidate){0, position};
  }
  if (s->decisions >= LONG_GAME)
    sweep(search, count, 0);
  else if (bot == GREEDY)
    while (iterations--) sweep(search, count, 0);
  else
    count = halve(search, count, iterations);
  rank(search->candidates, count);
  return search->candidates[0].position;
}
