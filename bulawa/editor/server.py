"""The protocol: each request and notification, turned into a question about the workspace."""

import gc
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from bulawa import languages
from bulawa.editor import hover, names
from bulawa.editor.completion import Suggestion, suggestions
from bulawa.editor.reporting import Reporter, as_sent
from bulawa.editor.workspace import Workspace, path_of
from dsl import ast
from dsl.formatting import format_source
from dsl.link import Reference
from dsl.words import tr

_ITEM_KINDS = {
    "rule": lsp.CompletionItemKind.Property,
    "step": lsp.CompletionItemKind.Function,
    "keyword": lsp.CompletionItemKind.Constant,
    "type": lsp.CompletionItemKind.Class,
    "value": lsp.CompletionItemKind.EnumMember,
    "field": lsp.CompletionItemKind.Field,
    "zone": lsp.CompletionItemKind.Folder,
    "local": lsp.CompletionItemKind.Variable,
    "built in": lsp.CompletionItemKind.Property,
    "word": lsp.CompletionItemKind.Keyword,
    "file": lsp.CompletionItemKind.File,
}


class Server:
    """With `follows_editor`, a Polish editor gets Polish messages, even on an English system."""

    def __init__(self, *, follows_editor: bool) -> None:
        self._follows_editor = follows_editor
        # Whole texts, since pygls would count a form feed as a line end when it applies an edit.
        self._server = LanguageServer(
            "bulawa", _version(), text_document_sync_kind=lsp.TextDocumentSyncKind.Full
        )
        self._workspace = Workspace()
        self._reporter = Reporter(self._workspace, self._server.text_document_publish_diagnostics)
        self._on(lsp.INITIALIZE, self._initialize)
        self._on(lsp.TEXT_DOCUMENT_DID_OPEN, self._take_text)
        self._on(lsp.TEXT_DOCUMENT_DID_CHANGE, self._take_text)
        self._on(lsp.TEXT_DOCUMENT_DID_CLOSE, self._close)
        self._on(lsp.TEXT_DOCUMENT_DID_SAVE, self._read_disk_again)
        self._on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._read_disk_again)
        self._on(lsp.TEXT_DOCUMENT_COMPLETION, self._complete, lsp.CompletionOptions(['"', "<"]))
        self._on(lsp.TEXT_DOCUMENT_HOVER, self._hover)
        self._on(lsp.TEXT_DOCUMENT_DEFINITION, self._define)
        self._on(lsp.TEXT_DOCUMENT_FORMATTING, self._format)
        fixes = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])
        self._on(lsp.TEXT_DOCUMENT_CODE_ACTION, self._fix, fixes)

    def serve(self) -> None:
        # A check makes many short-lived objects. By default, the collector would keep going
        # through the protocol's classes and the cached syntax trees, and double its time.
        gc.freeze()
        gc.set_threshold(50_000, 20, 50)
        self._server.start_io()

    def _on(self, method: str, handle: Callable[[Any], object], options: object = None) -> None:
        # pygls sets attributes on a handler, which a bound method does not take.
        self._server.feature(method, options)(lambda params: handle(params))

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self._workspace.codec = self._server.workspace.position_codec
        if self._follows_editor and (params.locale or "").lower().startswith("pl"):
            languages.speak("pl")

    def _take_text(
        self, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams
    ) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        text = self._server.workspace.get_text_document(uri).source
        self._reporter.follow(self._workspace.change(uri, text, version))

    def _close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._workspace.close(params.text_document.uri)
        self._reporter.follow()

    def _read_disk_again(self, _params: object) -> None:
        self._workspace.forget()
        self._reporter.follow()

    def _complete(self, params: lsp.CompletionParams) -> lsp.CompletionList | None:
        path = path_of(params.text_document.uri)
        if not (file := self._workspace.file_of(path)):
            return None
        positions = self._workspace.positions_in(path)
        place = positions.place_of(params.position)
        found = suggestions(self._workspace.analysis_of(path), file, place)
        end = positions.position_of(place)
        starts = {n: positions.position_of((place[0], n)) for n in {each.column for each in found}}
        items = [
            _item(each, rank, lsp.Range(starts[each.column], end))
            for rank, each in enumerate(found)
        ]
        return lsp.CompletionList(any(each.sort == "phrase" for each in found), items)

    def _nodes_at(
        self, path: Path, position: lsp.Position
    ) -> tuple[ast.File | None, list[ast.Node]]:
        file = self._workspace.file_of(path)
        if file is None:
            return None, []
        return file, names.nodes_at(file, self._workspace.positions_in(path).place_of(position))

    def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        path = path_of(params.text_document.uri)
        file, nodes = self._nodes_at(path, params.position)
        if file is None or not nodes:
            return None
        analysis = self._workspace.analysis_of(path)
        if len(nodes) > 2 and isinstance(nodes[-2], ast.Wording):
            found = [each for each in analysis.declared if each.node is nodes[-3]]
        else:
            found = names.meant(file, nodes, analysis.declared)
        if not (notes := [hover.note_on(analysis, each) for each in found]):
            return None
        abilities = self._server.client_capabilities.text_document
        formats = abilities and abilities.hover and abilities.hover.content_format
        if formats and lsp.MarkupKind.Markdown in formats:
            contents = lsp.MarkupContent(lsp.MarkupKind.Markdown, hover.as_markdown(notes))
        else:
            contents = lsp.MarkupContent(lsp.MarkupKind.PlainText, hover.as_plain_text(notes))
        return lsp.Hover(contents, self._workspace.positions_in(path).range_of(nodes[-1].span))

    def _define(self, params: lsp.DefinitionParams) -> list[lsp.Location]:
        workspace, path = self._workspace, path_of(params.text_document.uri)
        file, nodes = self._nodes_at(path, params.position)
        if file is None or not nodes:
            return []
        analysis, word = workspace.analysis_of(path), nodes[-1]
        if isinstance(nodes[0], ast.Include | ast.Expansion | ast.ScenarioFile):
            text = getattr(word, "text", "")
            reference = Reference(
                word.span.file, "name" if isinstance(word, ast.Name) else "path", text
            )
            name, top = analysis.linked.found.get(reference), lsp.Position(0, 0)
            uris = [workspace.uri_of(analysis.paths[name])] if name else []
            return [lsp.Location(uri, lsp.Range(top, top)) for uri in uris]
        found = names.meant(file, nodes, analysis.declared)
        places = ((analysis.paths[each.span.file], each.span) for each in found)
        return [
            lsp.Location(workspace.uri_of(where), workspace.positions_in(where).range_of(span))
            for where, span in places
        ]

    def _format(self, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        path = path_of(params.text_document.uri)
        file = self._workspace.file_of(path)
        after = format_source(file.source).text if file else None
        if after is None:
            return []
        before = self._workspace.texts[path]
        after = after.replace("\n", "\r\n") if "\r\n" in before else after
        whole = self._workspace.positions_in(path).whole
        return [] if after == before else [lsp.TextEdit(whole, after)]

    def _fix(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        """From the text as it is now: the diagnostics that the editor quotes may be older."""
        uri = params.text_document.uri
        path = path_of(uri)
        if not (file := self._workspace.file_of(path)):
            return []
        positions, fixes = self._workspace.positions_in(path), []
        for each in self._workspace.analysis_of(path).diagnostics:
            if each.replacement is not None and each.span.file == file.source.name:
                place = positions.range_of(each.span)
                if place.start <= params.range.end and params.range.start <= place.end:
                    quoted = [e for e in params.context.diagnostics if e.range == place]
                    fix = lsp.CodeAction(
                        tr("Change to {text}", text=each.replacement),
                        lsp.CodeActionKind.QuickFix,
                        quoted or [as_sent(each, place, each.message)],
                        is_preferred=True,
                        edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(place, each.replacement)]}),
                    )
                    fixes.append(fix)
        return fixes


def _item(suggestion: Suggestion, rank: int, place: lsp.Range) -> lsp.CompletionItem:
    declared = suggestion.declared
    return lsp.CompletionItem(
        suggestion.text.removesuffix('"'),
        kind=_ITEM_KINDS.get(suggestion.sort, lsp.CompletionItemKind.Text),
        detail=declared.heading if declared else None,
        documentation=declared.sense if declared else None,
        sort_text=f"{rank:05}",
        text_edit=lsp.TextEdit(place, suggestion.text),
    )


def _version() -> str:
    try:
        return metadata.version("bulawa")
    except metadata.PackageNotFoundError:
        return ""
