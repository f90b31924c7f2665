from functools import cache

import pytest

import bulawa


@pytest.fixture(scope="session")
def load():
    return cache(lambda name, **options: bulawa.load(name, options=options))


@pytest.fixture
def written(tmp_path):
    """Loads a game for two from the text under its heading."""

    def write(text, players=2):
        path = tmp_path / "test.rules"
        path.write_text(f'language 1\ngame "Test" for {players} players\n{text}\n', "utf-8")
        return bulawa.load(path)

    return write
