/* Checked arithmetic, and the generator. */

INLINE int32_t add(State *s, int32_t left, int32_t right, int32_t site) {
  int32_t result;
  if (__builtin_add_overflow(left, right, &result)) fail(s, FAULT_OVERFLOW, site);
  return result;
}

INLINE int32_t subtract(State *s, int32_t left, int32_t right, int32_t site) {
  int32_t result;
  if (__builtin_sub_overflow(left, right, &result)) fail(s, FAULT_OVERFLOW, site);
  return result;
}

INLINE int32_t multiply(State *s, int32_t left, int32_t right, int32_t site) {
  int32_t result;
  if (__builtin_mul_overflow(left, right, &result)) fail(s, FAULT_OVERFLOW, site);
  return result;
}

/* C rounds towards zero, and the language rounds down. */
INLINE int32_t quotient(State *s, int32_t left, int32_t right, int32_t site) {
  if (right == 0) fail(s, FAULT_DIVISION_BY_ZERO, site);
  if (right == -1) return subtract(s, 0, left, site);
  return left / right - (left % right != 0 && (left < 0) != (right < 0));
}

INLINE int32_t modulo(State *s, int32_t left, int32_t right, int32_t site) {
  if (right == 0) fail(s, FAULT_DIVISION_BY_ZERO, site);
  if (right == -1) return 0;
  if (right > 0 && (right & (right - 1)) == 0) return left & (right - 1);
  int32_t rest = left % right;
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

INLINE int32_t present(State *s, int32_t value, int32_t site) {
  if (value < 0) fail(s, FAULT_NOTHING, site);
  return value;
}

/* The generator of interpreter/pcg.py. */
#define PCG_MULTIPLIER 6364136223846793005u
#define PCG_INCREMENT (54 << 1 | 1)

INLINE uint64_t seeded(uint64_t seed) {
  return (PCG_INCREMENT + seed) * PCG_MULTIPLIER + PCG_INCREMENT;
}

INLINE uint32_t below(uint64_t *generator, uint32_t bound) {
  for (;;) {
    uint64_t state = *generator;
    uint32_t mixed = (uint32_t)((state >> 18 ^ state) >> 27), turn = (uint32_t)(state >> 59);
    uint32_t output = mixed >> turn | mixed << (-turn & 31);
    *generator = state * PCG_MULTIPLIER + PCG_INCREMENT;
    if (!RARELY(output < bound) || output >= -bound % bound) return output % bound;
  }
}
