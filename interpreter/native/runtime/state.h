/* A position, as interpreter/state.py has it, and the rows of the Program's tables.
 *
 * A State is one block of integers with no pointer into itself. Its tables have room for the worst
 * that the Program allows, but only the start of each is in use, and only that is ever copied. */

#include <math.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#define CATCH(escape) setjmp(escape)
#define THROW(escape) longjmp(escape, 1)
#else
/* These two leave the signal mask alone, which saves a system call in every playout. */
#define EXPORT __attribute__((visibility("default")))
#define CATCH(escape) _setjmp(escape)
#define THROW(escape) _longjmp(escape, 1)
#endif

/* The lists that running code may hold at once, and the numbers that each has room for. */
enum { LIST_SHARES = 1024, LIST_ROOM = MOST_COLLECTION + 16 };

/* A frame's head. Its locals follow, and then the elements of its lists. */
enum { PROCEDURE, RESUME, CALLER };

/* A view of numbers that lie elsewhere. */
typedef struct {
  const int32_t *at;
  int32_t count;
} List;

/* A list that a State owns, in its pool or on its stack. */
typedef struct {
  int32_t start, count, capacity;
} Vector;

/* `below` and `above` count a deck's ordered bottom and top. */
typedef struct {
  Vector pieces;
  int16_t below, above;
} Zone;

typedef struct {
  int32_t zone, arrival;
  int16_t card, back, sight, owner, controller, down, marked;
} Piece;

/* An overridden rule that is being worked out. `key` has its numbers, then each of its lists. */
typedef struct Work {
  const struct Work *outer;
  int32_t function, depth;
  const List *key;
} Work;

enum { DRAWN, PLAYED, HELD, FIRED, OFFERED, SPENT, TALLIES };

/* What is kept only on the real line of play, and never in a playout. */
typedef struct {
  int32_t remembers, counts_cards;
  int32_t doubt[PLAYERS][PIECES + 1], twins[PIECES + 1];
  int32_t counts[PLAYERS][CARDS + 1][TALLIES];
  /* The pieces that the latest action picked, and that have not been counted as played. */
  int32_t picked[MOVE_WIDTH];
} Watch;

typedef struct {
  /* Scratch, for code that is running. It is never copied. */
  int32_t eye, result, has_required;
  const int32_t *answer;
  const Work *at_work;
  int32_t *room, *room_end;
  Watch *watch;
  /* Until there have been this many decisions, `chooser` takes each one, and nothing suspends. */
  int32_t random_until;
  uint64_t chooser;
  int32_t fault, fault_site;

  /* The position: all of it from here to `cells`, and the start of each later table. */
  uint64_t generator;
  int32_t clock, decisions, steps, status, awaited, resume, to_move, explicit_chance;
  int32_t piece_count, move_count, option_count, depth, frame, stack_used, pool_used;
  int32_t turns;      /* goes up whenever a turn begins, but for one inside another */
  int32_t has_copies; /* whether two pieces may be of one card */
  int32_t shown;      /* how many faces in hidden piles are in sight of more than the pile allows */
  Vector released, hooks[HOOKS + 1];
  int32_t cells[FIXED_CELLS + PIECES * PIECE_CELLS];
  Zone zones[FIXED_ZONES + PIECES * PIECE_ZONES];
  Piece pieces[PIECES + 1];
  /* The awaited decision's moves, or the awaited chance step's options. */
  int32_t moves[(MOST_MOVES + 2) * MOVE_WIDTH];
  int32_t stack[STACK_ROOM];
  int32_t pool[POOL_ROOM];

  /* More scratch. `firsts` says where `distinct` last put a piece of each card. */
  int32_t firsts[CARDS + 1];
  jmp_buf escape;
} State;

/* A zone's instance, as in interpreter/plan.py. One with `sizes` (a table by card) has a row of
 * COVERED for each size, from the row `covered` on. */
typedef struct {
  int32_t zone, seat, piece, sight, in_play, bears_text, is_deck, gathered, stride, hideout,
      covered;
  const int32_t *sizes;
} Pile;

typedef struct {
  int32_t kind, back, unique, first_standing, standing_count;
} Card;

typedef struct {
  int32_t hook, clause, zone;
} Standing;

typedef struct {
  int32_t arguments, given, is_open, procedure; /* an action's procedure, or NONE */
} Offer;

/* One whose value is a piece. Either `holders` have it, or the pieces of the `kinds` (a table). */
typedef struct {
  int32_t base, stride, holders;
  const int32_t *kinds;
} Variable;

static void copy_state(State *to, const State *from) {
  size_t head = offsetof(State, cells) - offsetof(State, generator);
  size_t cells = FIXED_CELLS + (size_t)from->piece_count * PIECE_CELLS;
  size_t zones = FIXED_ZONES + (size_t)from->piece_count * PIECE_ZONES;
  size_t moves = (size_t)from->move_count * MOVE_WIDTH + from->option_count;
  memcpy((char *)to + offsetof(State, generator), (char *)from + offsetof(State, generator), head);
  memcpy(to->cells, from->cells, cells * sizeof(int32_t));
  memcpy(to->zones, from->zones, zones * sizeof(Zone));
  if (PIECES) memcpy(to->pieces, from->pieces, from->piece_count * sizeof(Piece));
  memcpy(to->moves, from->moves, moves * sizeof(int32_t));
  memcpy(to->stack, from->stack, from->stack_used * sizeof(int32_t));
  memcpy(to->pool, from->pool, from->pool_used * sizeof(int32_t));
}

/* Stops the game, and goes back to whatever started the rules running. */
APART __attribute__((noreturn, cold)) void fail(State *s, int32_t fault, int32_t site) {
  s->fault = fault;
  s->fault_site = site;
  s->status = BROKEN;
  s->at_work = NULL;
  THROW(s->escape);
}
