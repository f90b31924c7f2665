"""`bulawa lsp`"""

import click
from click.core import ParameterSource

from bulawa.cli.shared import language_option


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # many editors pass it
@language_option
@click.pass_context
def command(context: click.Context) -> None:
    """Serve an editor, which starts this command itself, over standard input and output."""
    from bulawa.editor.server import Server

    Server(follows_editor=context.get_parameter_source("lang") is ParameterSource.DEFAULT).serve()
