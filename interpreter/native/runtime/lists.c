/* Lists, and the places where they lie. */

#define NO_LIST ((List){FIRST_BLOCKS, 0})

INLINE List row(const int32_t *items, const int32_t *starts, int32_t index) {
  return (List){items + starts[index], starts[index + 1] - starts[index]};
}

INLINE int32_t last(List list) { return list.at[list.count - 1]; }

static inline int32_t is_in(int32_t value, List list) {
  for (int32_t at = 0; at < list.count; at++)
    if (list.at[at] == value) return 1;
  return 0;
}

static inline int32_t are_equal(List first, List second) {
  if (first.count != second.count) return 0;
  for (int32_t at = 0; at < first.count; at++)
    if (first.at[at] != second.at[at]) return 0;
  return 1;
}

/* ---- In the room of the function that is running ---- */

INLINE int32_t *take_room(State *s, int32_t *room, int32_t shares) {
  if (s->room_end - room < shares * LIST_ROOM) fail(s, FAULT_TOO_MANY_ELEMENTS, NONE);
  return room + shares * LIST_ROOM;
}

static inline List copied(int32_t *room, List list) {
  memmove(room, list.at, list.count * sizeof(int32_t));
  return (List){room, list.count};
}

INLINE List append(State *s, List list, int32_t value, int32_t site) {
  if (list.count >= MOST_COLLECTION) fail(s, FAULT_TOO_MANY_ELEMENTS, site);
  ((int32_t *)list.at)[list.count++] = value;
  return list;
}

/* ---- In a State ---- */

/* Moves a Vector to the end of its table. Its old place stays as it is, so a view of it is safe. */
APART void grow(State *s, Vector *vector, int32_t wanted, int32_t *table, int32_t *used,
                int32_t room) {
  int32_t capacity = vector->capacity * 2 > wanted ? vector->capacity * 2 : wanted;
  if (capacity > room - *used) fail(s, FAULT_TOO_MANY_ELEMENTS, NONE);
  for (int32_t at = 0; at < vector->count; at++) table[*used + at] = table[vector->start + at];
  vector->start = *used;
  vector->capacity = capacity;
  *used += capacity;
}

INLINE List pooled(const State *s, const Vector *vector) {
  return (List){s->pool + vector->start, vector->count};
}

/* Adds places at the end of a list in the pool, and gives the first of them. */
INLINE int32_t *extend(State *s, Vector *vector, int32_t more) {
  if (RARELY(vector->count + more > vector->capacity))
    grow(s, vector, vector->count + more, s->pool, &s->pool_used, POOL_ROOM);
  vector->count += more;
  return s->pool + vector->start + vector->count - more;
}

/* The lists of a frame lie above it on the stack, and go when it does. Only the top one changes. */
INLINE List kept(const State *s, const Vector *vector) {
  return (List){s->stack + vector->start, vector->count};
}

static inline void keep(State *s, Vector *vector, List list) {
  vector->count = 0;
  if (list.count > vector->capacity)
    grow(s, vector, list.count, s->stack, &s->stack_used, STACK_ROOM);
  for (int32_t at = 0; at < list.count; at++) s->stack[vector->start + at] = list.at[at];
  vector->count = list.count;
}

static inline void keep_one(State *s, Vector *vector, int32_t value, int32_t site) {
  if (vector->count >= MOST_COLLECTION) fail(s, FAULT_TOO_MANY_ELEMENTS, site);
  if (vector->count == vector->capacity)
    grow(s, vector, vector->count + 4, s->stack, &s->stack_used, STACK_ROOM);
  s->stack[vector->start + vector->count++] = value;
}
