import json

import pytest
from click.testing import CliRunner

from bulawa.cli import commands


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder. With --format json, `.json` is what it printed."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        result.json = json.loads(result.stdout) if "json" in arguments and result.stdout else None
        return result

    return invoke
