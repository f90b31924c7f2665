"""The one random generator: PCG32 (XSH RR), on stream 54 as in its authors' demonstration."""

_MULTIPLIER = 6364136223846793005
_INCREMENT = 54 << 1 | 1
_BITS_64 = (1 << 64) - 1
_BITS_32 = (1 << 32) - 1


def seeded(seed: int) -> int:
    """The generator's first state. Only the seed's lowest 64 bits count."""
    return ((_INCREMENT + seed) * _MULTIPLIER + _INCREMENT) & _BITS_64


def below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number under `bound`. Outputs that would bias it are skipped."""
    while True:
        mixed = ((state >> 18 ^ state) >> 27) & _BITS_32
        turn = state >> 59
        output = (mixed >> turn | mixed << (32 - turn)) & _BITS_32
        state = (state * _MULTIPLIER + _INCREMENT) & _BITS_64
        if output >= (1 << 32) % bound:
            return state, output % bound
