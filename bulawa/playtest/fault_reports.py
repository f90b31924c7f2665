"""A rule fault as `fuzz` and `simulate` tell of it, with a record of a game that has it."""

from hashlib import blake2b
from pathlib import Path

from attrs import frozen

from bulawa import records
from bulawa.errors import BulawaError, RuleFault, heading_of
from bulawa.problems import harmless
from bulawa.shell import command_line
from dsl.words import tr, tr_count


@frozen
class FaultReport:
    """`games` is how many had the fault. `path` is None if `unsaved` says why it is."""

    fault: RuleFault
    games: int
    seed: int
    record: records.Record
    source_line: str
    path: Path | None
    unsaved: str | None = None

    @classmethod
    def saved(
        cls, fault: RuleFault, games: int, record: records.Record, line: str, folder: Path
    ) -> "FaultReport":
        """The file is named after what is in it, so it never replaces another game's record."""
        mark = blake2b(repr(record).encode("utf-8", "replace"), digest_size=3).hexdigest()
        path = folder / f"{fault.code}-{mark}.json"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            records.write(path, record)
        except (OSError, ValueError, BulawaError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            return cls(fault, games, record.seed, record, line, None, f"{folder}: {reason}")
        return cls(fault, games, record.seed, record, line, path)

    @property
    def command(self) -> str:
        return command_line("replay", str(self.path))

    def as_json(self) -> dict[str, object]:
        fault, record = self.fault, self.record
        return {
            "code": fault.code,
            "message": fault.message,
            "file": fault.file,
            "line": fault.line,
            "rules": list(fault.rules),
            "games": self.games,
            "seed": self.seed,
            "players": record.players,
            "armies": list(record.armies),
            "options": dict(record.options),
            "decisions": record.ending.decisions,
            "record": self.path and str(self.path),
        }

    def __str__(self) -> str:
        fault, record = self.fault, self.record
        lines = [heading_of(fault)]
        # A sheet's row has no line that its author would know.
        if self.source_line.strip() and not fault.cell:
            lines.append(f"{fault.line:>5} | {self.source_line[:160]}")
        if fault.rules:
            lines.append("   " + tr("during: {rules}", rules=", ".join(fault.rules)))
        setting = [*record.armies, *(f"{name}={value}" for name, value in record.options)]
        seen = tr_count(
            "in {count} game, with seed {seed}",
            "in {count} games, first with seed {seed}",
            self.games,
            seed=self.seed,
        )
        lines.append(f"   {seen} ({', '.join(setting)})" if setting else f"   {seen}")
        return harmless("\n".join([*lines, f"   {self._how_to_see_it()}"]))

    def _how_to_see_it(self) -> str:
        if self.path is None:
            return tr("its record could not be saved: {reason}", reason=self.unsaved)
        moves = self.record.ending.decisions
        if self.record.ending.status == "unfinished":
            return tr("to see how that game begins: {command}", command=self.command)
        return tr_count(
            "to see it happen, in {count} move: {command}",
            "to see it happen, in {count} moves: {command}",
            moves,
            command=self.command,
        )
