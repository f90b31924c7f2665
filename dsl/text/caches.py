"""A cache for what is worked out from a phrasebook."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_OWNERS = 8
_ANSWERS = 5_000


def cached_by_owner(function: F) -> F:
    """Keeps many answers for each of the last few first arguments. An editor makes a phrasebook at
    each change to a phrase, and one cache for all would keep hundreds of them alive."""

    @lru_cache(maxsize=_OWNERS)
    def cache_of(owner: Hashable) -> Callable[..., Any]:
        return lru_cache(maxsize=_ANSWERS)(partial(function, owner))

    @wraps(function)
    def cached(owner: Hashable, *arguments: Hashable, **named: Hashable) -> Any:
        return cache_of(owner)(*arguments, **named)

    return cast(F, cached)
