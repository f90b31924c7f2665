"""Sends the editor each file's mistakes: most at once, and the slower ones when typing pauses."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path

from lsprotocol import types as lsp

from bulawa.editor.analysis import Analysis
from bulawa.editor.positions import Positions
from bulawa.editor.workspace import Workspace
from dsl.diagnostics import Diagnostic, Span

# Long enough to read the keystrokes that are already waiting, and to check only after the last.
_GATHER_SECONDS = 0.01
_PAUSE_SECONDS = 0.4
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}

Found = list[tuple[Path, lsp.Diagnostic]]


class Reporter:
    def __init__(
        self, workspace: Workspace, send: Callable[[lsp.PublishDiagnosticsParams], None]
    ) -> None:
        self._workspace = workspace
        self._send = send
        self._edited: set[Path] = set()
        self._timer: asyncio.TimerHandle | None = None
        # By the root of each open game. The slow ones stay while typing, so as not to blink.
        self._quick: dict[Path, Found] = {}
        self._slow: dict[Path, Found] = {}
        self._sent: dict[Path, list[lsp.Diagnostic]] = {}

    def follow(self, *edited: Path) -> None:
        self._edited.update(edited)
        self._later(_GATHER_SECONDS, self._report_edited)

    def _later(self, seconds: float, report: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, report)

    def _report_edited(self) -> None:
        edited, self._edited = self._edited & self._workspace.texts.keys(), set()
        for analysis in set(map(self._workspace.analysis_of, edited)):
            self._quick[analysis.root] = self._located(analysis, analysis.diagnostics)
        self._publish(edited)
        # Only now, or a slow check would use up the pause and hold back the next keystroke.
        self._later(_PAUSE_SECONDS, self._report_all)

    def _report_all(self) -> None:
        for analysis in set(map(self._workspace.analysis_of, self._workspace.texts)):
            quick = set(analysis.diagnostics)
            slow = (each for each in analysis.all_diagnostics if each not in quick)
            self._quick[analysis.root] = self._located(analysis, analysis.diagnostics)
            self._slow[analysis.root] = self._located(analysis, slow)
        self._publish(())

    def _publish(self, always: Iterable[Path]) -> None:
        workspace = self._workspace
        roots = set(map(workspace.root_of, workspace.texts))
        self._quick = {root: found for root, found in self._quick.items() if root in roots}
        self._slow = {root: found for root, found in self._slow.items() if root in roots}
        now: dict[Path, list[lsp.Diagnostic]] = {path: [] for path in (*self._sent, *always)}
        seen: set[tuple[Path, str, str]] = set()
        for found in (*self._quick.values(), *self._slow.values()):
            for path, each in found:
                # Two open expansions of one game both have its mistakes.
                if (key := (path, repr(each.range), each.message)) not in seen:
                    seen.add(key)
                    now.setdefault(path, []).append(each)
        for path, diagnostics in now.items():
            if path in always or diagnostics != self._sent.get(path):
                uri, version = workspace.uri_of(path), workspace.versions.get(path)
                self._send(lsp.PublishDiagnosticsParams(uri, diagnostics, version))
        self._sent = {path: diagnostics for path, diagnostics in now.items() if diagnostics}

    def _located(self, analysis: Analysis, found: Iterable[Diagnostic]) -> Found:
        positions: dict[Path, Positions] = {}
        located = []
        for each in found:
            path, span = analysis.paths.get(each.span.file), each.span
            message = f"{each.message}\n{each.hint}" if each.hint else each.message
            if path is None or (path not in self._workspace.texts and path.suffix != ".rules"):
                # A file that cannot be read, or a sheet: the editor has no text to mark.
                message = message if span.file == str(analysis.root) else f"{span}: {message}"
                path, span = analysis.root, Span.start_of("")
            if path not in positions:
                positions[path] = self._workspace.positions_in(path)
            located.append((path, as_sent(each, positions[path].range_of(span), message)))
        return located


def as_sent(found: Diagnostic, place: lsp.Range, message: str) -> lsp.Diagnostic:
    return lsp.Diagnostic(place, message, _SEVERITIES[found.severity], found.code, source="bulawa")
