"""Any game as a PettingZoo environment (AEC). See docs/adapters.md."""

import json
import random
from collections.abc import Sequence
from typing import Any

from bulawa import inside
from bulawa.adapters import missing

try:
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
except ImportError as error:
    raise missing("pettingzoo") from error

from bulawa.adapters.actions import SPARE, Actions, look_up
from bulawa.adapters.observations import Observations
from bulawa.errors import SettingError
from bulawa.game import Game
from bulawa.moves import Move
from bulawa.state import whole_seed
from dsl import limits
from dsl.words import tr


def as_env(
    game: Game,
    players: int | None = None,
    armies: Sequence[str] | None = None,
    *,
    spare: int = SPARE,
    render_mode: str | None = None,
) -> "Environment":
    """An environment for one number of players and choice of armies. It takes chance's steps."""
    return Environment(game, players, armies, spare, render_mode)


class Environment(AECEnv):  # type: ignore[misc]
    """`position` is the bulawa.State inside, and `legal` has its moves by their numbers."""

    def __init__(
        self,
        game: Game,
        players: int | None,
        armies: Sequence[str] | None,
        spare: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise SettingError(tr("the only render_mode is ansi, not {mode}", mode=render_mode))
        self.metadata = {"name": game.title, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.position = game.start(0, players, armies)
        self.actions = Actions(inside.engine(self.position).plan, spare)
        self.observations = Observations(inside.engine(self.position).program)
        self.legal: dict[int, Move] = {}
        self.possible_agents = [f"player_{seat}" for seat in range(self.position.players)]
        self.action_spaces = {
            agent: spaces.Discrete(self.actions.moves) for agent in self.possible_agents
        }
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}
        self._armies = armies
        self._seeds = random.Random()
        self.reset()

    def _space(self) -> spaces.Dict:
        least, most = limits.SMALLEST_NUMBER, limits.LARGEST_NUMBER
        row = spaces.Box(least, most, (len(self.observations.labels),), np.float32)
        mask = spaces.Box(0, 1, (self.actions.moves,), np.int8)
        return spaces.Dict({"observation": row, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With a seed it is the game of `game.start(seed)`, and later games follow from it."""
        if seed is None:
            seed = self._seeds.getrandbits(32)
        else:
            self._seeds.seed(whole_seed(seed))
        self.position = self.position.game.start(seed, self.position.players, self._armies)
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._catch_up()

    def step(self, action: int | None) -> None:
        if self.position.is_over and self.agents:
            self._was_dead_step(action)
            return
        self.position.play(look_up(self.legal, action))
        self._catch_up()

    def _catch_up(self) -> None:
        position = self.position
        self.legal = self.actions.of(position)
        self.rewards = dict(zip(self.agents, position.returns, strict=True))
        self.terminations = dict.fromkeys(self.agents, position.is_over)
        self._accumulate_rewards()
        if position.to_move is not None:
            self.agent_selection = self.agents[position.to_move]

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self.actions.moves, np.int8)
        if seat == self.position.to_move:
            mask[list(self.legal)] = 1
        return {"observation": self.observations.of(self.position.view(seat)), "action_mask": mask}

    def render(self) -> str:
        """What the player to move sees."""
        view = self.position.view(self.position.to_move or 0)
        return json.dumps(view, ensure_ascii=False, indent=1)

    def close(self) -> None:
        """There is nothing to release."""
