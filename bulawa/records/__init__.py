"""Records of games. One stands alone: it replays after the rule files have changed or gone."""

from bulawa.records.files import check_target, read, write
from bulawa.records.record import Ending, Record, RecordError, ReplayError
from bulawa.records.recording import Recording, game_of, of_positions, of_state, replay, retrace

__all__ = [
    "Ending",
    "Record",
    "RecordError",
    "Recording",
    "ReplayError",
    "check_target",
    "game_of",
    "of_positions",
    "of_state",
    "read",
    "replay",
    "retrace",
    "write",
]
