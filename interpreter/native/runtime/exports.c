/* What interpreter/native/engine.py calls. A Table is all the memory that one thread plays in. */

typedef struct {
  State game, start, root, world, line, trial;
  Watch watch;
  Search search;
  int32_t positions[MOST_DECISIONS];
  int32_t room[LIST_SHARES * LIST_ROOM];
} Table;

/* What is reported of a game, before its returns. */
enum { REPORTED_DECISIONS, REPORTED_FIRST, REPORTED_FAULT, REPORTED };

EXPORT Table *open_table(void) {
  Table *table = calloc(1, sizeof(Table));
  if (!table) return NULL;
  State *states[] = {&table->game,  &table->start, &table->root,
                     &table->world, &table->line,  &table->trial};
  for (size_t at = 0; at < sizeof states / sizeof *states; at++) {
    states[at]->room = table->room;
    states[at]->room_end = table->room + LIST_SHARES * LIST_ROOM;
  }
  table->search.root = &table->root;
  table->search.world = &table->world;
  table->search.line = &table->line;
  table->search.trial = &table->trial;
  return table;
}

EXPORT void close_table(Table *table) { free(table); }

EXPORT int32_t load(Table *table, int32_t *numbers, int32_t count) {
  table->game.watch = &table->watch;
  table->watch.counts_cards = 0;
  return read_state(&table->game, numbers, count);
}

EXPORT int32_t save(Table *table, int32_t *numbers, int32_t room) {
  return write_state(&table->game, numbers, room);
}

EXPORT void begin_procedure(Table *table, int32_t procedure) { begin(&table->game, procedure); }

EXPORT void play_move(Table *table, int32_t position) { play(&table->game, position); }

EXPORT void take_outcome(Table *table, int32_t outcome) {
  State *s = &table->game;
  happen(s, (List){s->moves, s->option_count}, s->awaited, outcome);
  run(s, s->resume);
}

EXPORT int32_t work_out(Table *table, int32_t function, int32_t argument, int32_t eye,
                        int32_t *value) {
  int32_t worked = evaluate(&table->game, function, argument, eye);
  *value = table->game.result;
  return worked;
}

/* Writes the latest fault, its site, and the procedures that are running, innermost first. */
EXPORT int32_t describe_fault(Table *table, int32_t *numbers) {
  const State *s = &table->game;
  int32_t count = 0;
  numbers[count++] = s->fault;
  numbers[count++] = s->fault_site;
  for (int32_t at = s->frame; at != NONE; at = s->stack[at + CALLER])
    numbers[count++] = s->stack[at + PROCEDURE];
  return count;
}

/* Afterwards the game remembers nothing, like the copies that a search plays on. */
EXPORT void deal_afresh(Table *table, int32_t seat, uint64_t seed) {
  prepare_deals(&table->search.dealer, &table->game, table->watch.doubt[seat], seat);
  deal(&table->search.dealer, &table->game, seed);
  table->watch.remembers = 0;
}

EXPORT int32_t choose_move(Table *table, int32_t bot, int32_t iterations, uint64_t *generator) {
  return choose(&table->search, &table->game, bot, iterations, generator);
}

/* The loaded state, which is only laid out, becomes the start of the games that follow. */
EXPORT void keep_start(Table *table) {
  copy_state(&table->start, &table->game);
  table->start.explicit_chance = 0;
}

static State *new_game(Table *table, uint64_t seed, int32_t remembers, int32_t counts_cards) {
  State *s = &table->game;
  Watch *watch = &table->watch;
  copy_state(s, &table->start);
  s->generator = seeded(seed);
  s->watch = remembers || counts_cards ? watch : NULL;
  watch->remembers = remembers;
  watch->counts_cards = counts_cards;
  for (int32_t piece = 0; remembers && piece < s->piece_count; piece++) start_doubting(s, piece);
  if (counts_cards) {
    memset(watch->counts, 0, sizeof watch->counts);
    for (int32_t at = 0; at < MOVE_WIDTH; at++) watch->picked[at] = NONE;
  }
  return s;
}

/* `seats` has each seat's bot and iterations. */
EXPORT void play_game(Table *table, const int32_t *seats, uint64_t seed, int32_t counts_cards,
                      int32_t *report) {
  uint64_t generators[PLAYERS];
  int32_t searches = 0, first = NONE;
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    generators[seat] = seeded(~(seed * MOST_PLAYERS + seat));
    searches |= seats[2 * seat] != RANDOM;
  }
  State *s = new_game(table, seed, searches, counts_cards);
  for (begin(s, MAIN); s->status == DECISION;) {
    int32_t seat = s->to_move;
    if (first == NONE && (TURN == NONE || running(s, TURN, 0, 0))) first = seat;
    if (counts_cards) note_offers(s);
    int32_t position =
        choose(&table->search, s, seats[2 * seat], seats[2 * seat + 1], &generators[seat]);
    table->positions[s->decisions] = position;
    play(s, position);
  }
  if (counts_cards && s->status == OVER) note_end(s);
  report[REPORTED_DECISIONS] = s->decisions;
  report[REPORTED_FIRST] = first;
  report[REPORTED_FAULT] = s->status == BROKEN;
  for (int32_t seat = 0; seat < PLAYERS; seat++)
    report[REPORTED + seat] = s->status == OVER ? s->cells[RETURN_CELLS + seat] : 0;
}

/* As in interpreter/native/matches.py. */
static uint64_t scrambled(uint64_t number) {
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9u;
  number = (number ^ number >> 27) * 0x94D049BB133111EBu;
  return (number ^ number >> 31) >> 16;
}

EXPORT void play_many(Table *table, const int32_t *seats, uint64_t number, uint64_t step,
                      int32_t games, int32_t *reports) {
  for (; games; games--, number += step, reports += REPORTED + PLAYERS)
    play_game(table, seats, scrambled(number), 0, reports);
}

EXPORT const int32_t *latest_positions(Table *table) { return table->positions; }

/* Writes a row for each card that has any count: the seat, the card and its TALLIES. */
EXPORT int32_t latest_tallies(Table *table, int32_t *numbers) {
  int32_t *next = numbers;
  for (int32_t seat = 0; seat < PLAYERS; seat++) {
    for (int32_t card = 0; card < CARDS; card++) {
      const int32_t *counts = table->watch.counts[seat][card], none[TALLIES] = {0};
      if (!memcmp(counts, none, sizeof none)) continue;
      *next++ = seat, *next++ = card;
      next += copied(next, (List){counts, TALLIES}).count;
    }
  }
  return (int32_t)(next - numbers);
}

/* Whole random games, as a search plays them. Adds up their decisions and first seat's returns. */
EXPORT void play_at_random(Table *table, uint64_t number, int32_t games, int64_t *totals) {
  for (; games; games--, number++) {
    uint64_t seed = scrambled(number);
    State *s = new_game(table, seed, 0, 0);
    s->chooser = seeded(~seed);
    s->random_until = MOST_DECISIONS;
    begin(s, MAIN);
    s->random_until = 0;
    totals[0] += s->decisions;
    totals[1] += s->status == OVER ? s->cells[RETURN_CELLS] : 0;
  }
}
