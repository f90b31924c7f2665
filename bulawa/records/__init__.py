"""Records of games. One stands alone: it replays after the rule files have changed or gone.

These names are public: see docs/python.md.
"""

from bulawa.records.files import read, write
from bulawa.records.record import Record, RecordError, ReplayError
from bulawa.records.recording import of_state, replay

__all__ = ["Record", "RecordError", "ReplayError", "of_state", "read", "replay", "write"]
