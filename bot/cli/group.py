"""A command group that imports a subcommand only to run it, so that `--help` is instant."""

import importlib
import io
import sys
from collections.abc import Mapping
from typing import Any

import click

from models.errors import NitmendError


class LazyGroup(click.Group):
    """Subcommand NAME is the `command` of module `package.<module_prefix>NAME`."""

    def __init__(
        self,
        name: str,
        *,
        package: str,
        help: str,
        summaries: Mapping[str, str],
        module_prefix: str = "",
        elsewhere: Mapping[str, str] | None = None,
    ) -> None:
        """`elsewhere` gives, for a name that people try here, the command that they want."""
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._module_stem = f"{package}.{module_prefix}"
        self._summaries, self._elsewhere = summaries, elsewhere or {}

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected output on Windows has a code page that lacks most characters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self._elsewhere and not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}. Run `{self._elsewhere[cmd_name]}`.")
        if cmd_name not in self._summaries:
            return None
        command: click.Command = importlib.import_module(self._module_stem + cmd_name).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._summaries.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NitmendError as error:
            raise click.ClickException(str(error)) from error
