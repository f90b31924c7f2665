"""Any game as an OpenSpiel game. See docs/adapters.md."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from bulawa import inside
from bulawa.adapters import missing

try:
    import numpy as np
    import pyspiel  # type: ignore[import-not-found]
except ImportError as error:
    raise missing("open-spiel") from error

from bulawa.adapters.actions import SPARE, Actions, look_up
from bulawa.adapters.observations import Observations
from bulawa.adapters.payoffs import payoffs
from bulawa.errors import SettingError
from bulawa.game import Game
from bulawa.moves import Move
from bulawa.state import State
from dsl.words import tr

_TYPE = pyspiel.GameType


def as_game(
    game: Game,
    players: int | None = None,
    armies: Sequence[str] | None = None,
    *,
    spare: int = SPARE,
) -> "SpielGame":
    """A turn-based game with explicit chance, for one number of players and choice of armies."""
    return SpielGame(game.start(0, players, armies, explicit_chance=True), spare)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, root: State, spare: int) -> None:
        program = inside.engine(root).program
        self.root = root
        self.actions = Actions(inside.engine(root).plan, spare)
        self.observations = Observations(program)
        self.payoffs = known = payoffs(root)
        sums = {None: _TYPE.Utility.GENERAL_SUM, 0: _TYPE.Utility.ZERO_SUM}
        chance, seen = _TYPE.ChanceMode, _TYPE.Information
        sort = _TYPE(
            short_name="bulawa",
            long_name=program.title,
            dynamics=_TYPE.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if program.chances else chance.DETERMINISTIC,
            information=seen.IMPERFECT_INFORMATION if program.zones else seen.PERFECT_INFORMATION,
            utility=sums.get(known.total, _TYPE.Utility.CONSTANT_SUM),
            reward_model=_TYPE.RewardModel.TERMINAL,
            max_num_players=root.players,
            min_num_players=root.players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        sizes = pyspiel.GameInfo(
            num_distinct_actions=self.actions.moves,
            max_chance_outcomes=self.actions.outcomes,
            num_players=root.players,
            min_utility=known.least,
            max_utility=known.most,
            utility_sum=known.total,
            max_game_length=known.decisions,
        )
        super().__init__(sort, sizes, {})

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.root.copy())

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise SettingError(tr("this observer takes no parameters"))
        if iig_obs_type and not (
            iig_obs_type.public_info
            and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            raise SettingError(tr("only one player's whole view can be observed"))
        remembers = bool(iig_obs_type and iig_obs_type.perfect_recall)
        return _Observer(None if remembers else self.observations)


class _Memo:
    """What was worked out for one position. OpenSpiel asks again and again, of clones too."""

    def __init__(self, story: str) -> None:
        self.story = story
        self.legal: dict[int, Move] | None = None
        self.views: dict[int, dict[str, Any]] = {}
        self.texts: dict[int, str] = {}
        self.rows: dict[int, Any] = {}

    def __deepcopy__(self, memo: object) -> "_Memo":
        return self


class SpielState(pyspiel.State):  # type: ignore[misc]
    """`state` is the bulawa.State inside. OpenSpiel clones a state by copying its attributes."""

    def __init__(self, game: SpielGame, state: State, story: str = "") -> None:
        super().__init__(game)
        self.state = state
        self._memo = _Memo(story)

    def _legal(self) -> dict[int, Move]:
        if self._memo.legal is None:
            self._memo.legal = self.get_game().actions.of(self.state)
        return self._memo.legal

    def _view(self, seat: int) -> dict[str, Any]:
        if seat not in self._memo.views:
            self._memo.views[seat] = self.state.view(seat)
        return self._memo.views[seat]

    def view_text(self, seat: int) -> str:
        if seat not in self._memo.texts:
            self._memo.texts[seat] = json.dumps(self._view(seat), ensure_ascii=False)
        return self._memo.texts[seat]

    def view_row(self, seat: int) -> Any:
        if seat not in self._memo.rows:
            self._memo.rows[seat] = self.get_game().observations.of(self._view(seat))
        return self._memo.rows[seat]

    def current_player(self) -> Any:
        if self.state.is_over:
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if self.state.is_chance else self.state.to_move

    def is_terminal(self) -> bool:
        return self.state.is_over

    def returns(self) -> list[float]:
        returns = self.state.returns
        # Two who both win, or are both out, have drawn.
        shift = sum(returns) / len(returns) if self.get_game().payoffs.total == 0 else 0.0
        return [each - shift for each in returns]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        odds = (float(each) for _, each in self.state.outcomes())
        return sorted(zip(self._legal(), odds, strict=False))

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self._legal())

    def _apply_action(self, action: int) -> None:
        move = look_up(self._legal(), action)
        actor = "chance" if self.state.is_chance else self.state.to_move
        self._memo = _Memo(f"{self._memo.story}{actor}: {move}\n")
        self.state.play(move)

    def _action_to_string(self, player: int, action: int) -> str:
        move = self._legal().get(action) if player == self.current_player() else None
        return f"action {action}" if move is None else str(move)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """Its `history` starts here."""
        twin = self.state.resample(player, int(sampler() * 2**53))
        known = " ".join(map(twin.information, range(twin.players)))
        return SpielState(self.get_game(), twin, f"resampled: {known}\n")

    def __str__(self) -> str:
        return self._memo.story


class _Observer:
    """Without `observations` it gives the information state, which has no tensor."""

    def __init__(self, observations: Observations | None) -> None:
        self.tensor = np.zeros(len(observations.labels), np.float32) if observations else None
        self.dict = {"observation": self.tensor} if observations else {}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.view_row(player)

    def string_from(self, state: SpielState, player: int) -> str:
        return state.state.information(player) if self.tensor is None else state.view_text(player)
