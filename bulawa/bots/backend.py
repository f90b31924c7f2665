"""Gives each Engine its compiled twin, from the user's cache folder."""

import threading
from weakref import WeakKeyDictionary

from platformdirs import user_cache_path

from dsl.words import tr
from interpreter.engine import Engine
from interpreter.native.compiler import Unavailable
from interpreter.native.engine import Native

_built: WeakKeyDictionary[Engine, Native | str] = WeakKeyDictionary()
_building: WeakKeyDictionary[Engine, threading.Lock] = WeakKeyDictionary()


def native_for(engine: Engine) -> Native:
    """Compiles on first use. Raises Unavailable, whose message says how to get a compiler."""
    with _building.setdefault(engine, threading.Lock()):
        if engine not in _built:
            try:
                _built[engine] = Native(engine.plan, user_cache_path("bulawa") / "native")
            except Unavailable as error:
                _built[engine] = str(error)
            except RecursionError:
                _built[engine] = tr("these rules are nested too deeply to compile")
        built = _built[engine]
    if isinstance(built, str):
        raise Unavailable(built)
    return built
