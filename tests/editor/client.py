"""A real client of `bulawa lsp`, over standard input and output, behind plain calls."""

import asyncio
import os
import re
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 60


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def lines_of(text):
    return re.split("\r\n|\r|\n", text)


def offset_in(text, position):
    starts = [0, *(each.end() for each in re.finditer("\r\n|\r|\n", text))]
    start = starts[position.line]
    units = text[start:].encode("utf-16-le")[: 2 * position.character]
    return start + len(units.decode("utf-16-le"))


def marked(text, place):
    return text[offset_in(text, place.start) : offset_in(text, place.end)]


def edited(text, edit):
    start, end = (offset_in(text, each) for each in (edit.range.start, edit.range.end))
    return text[:start] + edit.new_text + text[end:]


class Editor:
    """In the texts that it is given, ‸ marks the cursor."""

    def __init__(self, *arguments, locale="en", encodings=None):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.published, self.complaints, self.texts = {}, [], {}
        self.version = 0
        self._news = asyncio.Event()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _(params):
            self.published[params.uri] = params
            self._news.set()

        @self.client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def _(params):
            self.complaints.append(params.message)

        command = (sys.executable, "-m", "bulawa", "lsp", *arguments)
        self._run(self.client.start_io(*command, cwd=ROOT, env=os.environ | {"LC_ALL": "C.UTF-8"}))
        hover = lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown])
        abilities = lsp.ClientCapabilities(
            text_document=lsp.TextDocumentClientCapabilities(hover=hover),
            general=lsp.GeneralClientCapabilities(position_encodings=encodings),
        )
        self._run(self.client.initialize_async(lsp.InitializeParams(abilities, locale=locale)))
        self.notify(self.client.initialized, lsp.InitializedParams())

    def _run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def notify(self, send, params):
        async def in_the_loop():
            send(params)

        self._run(in_the_loop())

    def type(self, path, text):
        """Opens or changes a file, without saving it."""
        self.uri = path if isinstance(path, str) else path.as_uri()
        before = lines_of(text.partition("‸")[0])
        self.cursor = lsp.Position(len(before) - 1, utf16_length(before[-1]))
        self.text = text.replace("‸", "")
        self.version += 1
        if self.uri in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(self.text)
            params = lsp.DidChangeTextDocumentParams(document, [change])
            self.notify(self.client.text_document_did_change, params)
        else:
            item = lsp.TextDocumentItem(self.uri, "bulawa", self.version, self.text)
            self.notify(self.client.text_document_did_open, lsp.DidOpenTextDocumentParams(item))
        self.texts[self.uri] = self.text
        return self

    def until(self, uri, wanted):
        """The file's diagnostics, once the latest that were sent are as `wanted`."""

        async def wait():
            while uri not in self.published or not wanted(self.published[uri]):
                self._news.clear()
                await self._news.wait()

        self._run(wait())
        return list(self.published[uri].diagnostics)

    def diagnostics(self):
        return self.until(self.uri, lambda sent: sent.version == self.version)

    @property
    def document(self):
        return lsp.TextDocumentIdentifier(self.uri)

    def completions(self):
        params = lsp.CompletionParams(self.document, self.cursor)
        found = self._run(self.client.text_document_completion_async(params))
        return {each.label: each for each in (found.items if found else ())}

    def hover(self):
        params = lsp.HoverParams(self.document, self.cursor)
        return self._run(self.client.text_document_hover_async(params))

    def definitions(self):
        params = lsp.DefinitionParams(self.document, self.cursor)
        return list(self._run(self.client.text_document_definition_async(params)) or ())

    def formatting(self):
        params = lsp.DocumentFormattingParams(self.document, lsp.FormattingOptions(4, False))
        return list(self._run(self.client.text_document_formatting_async(params)) or ())

    def fixes(self):
        place = lsp.Range(self.cursor, self.cursor)
        params = lsp.CodeActionParams(self.document, place, lsp.CodeActionContext([]))
        return list(self._run(self.client.text_document_code_action_async(params)) or ())

    def close_files(self):
        for uri in self.texts:
            params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
            self.notify(self.client.text_document_did_close, params)
        self.texts.clear()

    def quit(self):
        """The server's exit status, and what it wrote to standard error."""
        process = self.client._server
        self._run(self.client.shutdown_async(None))
        self.notify(self.client.exit, None)
        errors = self._run(process.stderr.read())
        self._run(self.client.stop())
        self.loop.close()
        return process.returncode, errors.decode()
