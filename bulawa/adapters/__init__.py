"""Any game as other libraries expect it. Each adapter needs its package, from the extra `rl`."""

from importlib import import_module
from types import ModuleType

from dsl.words import tr


def __getattr__(name: str) -> ModuleType:
    if name not in ("openspiel", "pettingzoo"):
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")


def missing(package: str) -> ModuleNotFoundError:
    message = tr(
        "this adapter needs {package}, which comes with the extra rl: install bulawa[rl]. "
        'In Bulawa\'s folder, that is: pip install ".[rl]"',
        package=package,
    )
    return ModuleNotFoundError(message, name=package)
