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

typedef struct {
  State *root, *world, *line;
  Dealer dealer;
  Candidate candidates[MOST_MOVES];
  Edge edges[2 * MOST_EDGES];
  uint32_t mask;
  int32_t edge_count, seat;
  uint64_t observed[PLAYERS];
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
      key = mixed(mixed(key, piece->sight >> s->to_move & 1 ? piece->card : piece->back), piece->zone);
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

static double try_with_tree(Search *search, State *s, int32_t position) {
  Edge *path[TREE_DEPTH];
  int32_t movers[TREE_DEPTH], length = 0, start = s->decisions;
  double mean = search->samples ? search->sum / search->samples : 0;
  double variance = search->samples ? search->squares / search->samples - mean * mean : 0;
  double spread = variance > 0 ? sqrt(variance) : 0;
  for (int32_t seat = 0; seat < PLAYERS; seat++) search->observed[seat] = mixed(2, seat);
  play_observed(search, s, position);
  for (int32_t is_new = 0; !is_new && s->status == DECISION && length < TREE_DEPTH;) {
    position = select_move(search, s, spread);
    Edge *edge = edge_of(search, s, position);
    if ((is_new = !edge->visits)) {
      if (search->edge_count == MOST_EDGES) break;
      search->edge_count++;
      edge->offered = 1;
    }
    path[length] = edge, movers[length++] = s->to_move;
    play_observed(search, s, position);
  }
  play_out(s, start + (ESTIMATE == NONE ? LONGEST_PLAYOUT : HORIZON) - s->decisions);
  double scores[PLAYERS];
  int32_t wanted = 1 << search->seat;
  for (int32_t at = 0; at < length; at++) wanted |= 1 << movers[at];
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    scores[seat] = wanted >> seat & 1 ? score(s, seat) : 0;
  for (int32_t at = 0; at < length; at++) path[at]->total += scores[movers[at]], path[at]->visits++;
  double own = scores[search->seat];
  search->samples += 1, search->sum += own, search->squares += own * own;
  return own;
}

static double try_greedily(Search *search, State *s, int32_t position) {
  int32_t action = OFFERS[s->moves[position * MOVE_WIDTH]].procedure;
  play(s, position);
  for (int32_t left = FOLLOW_UPS; left && s->status == DECISION && running(s, action, 0, 0); left--)
    play_out(s, 1);
  return score(s, search->seat);
}

/* Tries each of the first candidates once, all on the same deal and with the same luck. */
static void sweep(Search *search, int32_t bot, int32_t count, uint64_t *generator) {
  uint32_t seed = below(generator, UINT32_MAX);
  copy_state(search->world, search->root);
  deal(&search->dealer, search->world, seed);
  for (Candidate *each = search->candidates; each < search->candidates + count; each++) {
    State *s = each + 1 < search->candidates + count ? search->line : search->world;
    if (s != search->world) copy_state(s, search->world);
    s->chooser = seeded(~(uint64_t)seed);
    each->total += (bot == MCTS ? try_with_tree : try_greedily)(search, s, each->position);
  }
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
  search->edge_count = 0;
  search->samples = search->sum = search->squares = 0;
}

/* The position of the move that a bot takes. The state must remember, unless the bot is RANDOM. */
static int32_t choose(Search *search, const State *s, int32_t bot, int32_t iterations, uint64_t *generator) {
  int32_t count = s->move_count;
  if (bot == RANDOM || count == 1) return below(generator, count);
  uint64_t own = seeded(below(generator, UINT32_MAX));
  search->seat = s->to_move;
  copy_state(search->root, s);
  search->root->explicit_chance = 0;
  prepare_deals(&search->dealer, search->root, s->watch->doubt[s->to_move], s->to_move);
  for (int32_t position = 0; position < count; position++) {
    int32_t at = below(&own, position + 1);
    search->candidates[position] = search->candidates[at];
    search->candidates[at] = (Candidate){0, position};
  }
  if (bot == GREEDY) {
    while (iterations--) sweep(search, bot, count, &own);
    rank(search->candidates, count);
    return search->candidates[0].position;
  }
  clear_tree(search, iterations, count);
  for (; count > 1 && iterations > 0; count = (count + 1) / 2) {
    int32_t rounds = 32 - __builtin_clz(count - 1), sweeps = iterations / (rounds * count);
    do {
      sweep(search, bot, count, &own);
      iterations -= count;
    } while (--sweeps > 0);
    rank(search->candidates, count);
  }
  return search->candidates[0].position;
}
