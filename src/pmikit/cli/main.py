"""The `pmikit` command: find the subcommand, and turn every failure into one message."""

from __future__ import annotations

import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from pmikit.cli.arguments import refuse_lost_quotes
from pmikit.cli.streams import prepared
from pmikit.core.display import printable
from pmikit.core.errors import PmikitError, close_spellings, offer
from pmikit.core.open_files import lack_of_files
from pmikit.core.wording import Flags, worded_by
from pmikit.runtime.lean_imports import keep_numba_lean
from pmikit.version import __version__

# Each module is imported only when one of its commands runs.
SECTIONS = {
    "making": ("Make a model", "demo build embed update merge tune"),
    "counting": (
        "Ask about words and pairs",
        "words explain collocates sketch pairs concordance phrases coherence",
    ),
    "meaning": (
        "Ask about meaning",
        "similar similarity senses search analogy axis evaluate",
    ),
    "comparing": ("Compare periods, groups or models", "trend keywords change compare"),
    "showing": ("Look at a model, or hand it on", "info diagnose plot explore export"),
}


def _discard_output() -> None:
    """Keep Python from trying again, as it exits, to write what could not be written."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Commands(click.Group):
    """The subcommands, listed in sections."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Name them all."""
        return [name for _, names in SECTIONS.values() for name in names.split()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import one."""
        for module, (_, names) in SECTIONS.items():
            if cmd_name in names.split():
                command: click.Command = getattr(
                    importlib.import_module(f"pmikit.cli.{module}"), cmd_name
                )
                return command
        if not cmd_name.startswith("-") and not ctx.resilient_parsing:
            hint = offer(close_spellings(cmd_name, self.list_commands(ctx)))
            ctx.fail(f"there is no command {cmd_name!r}. {hint}".rstrip())
        return None

    def invoke(self, ctx: click.Context) -> None:
        """Run one, and find out while it can still be reported if its output cannot be written."""
        super().invoke(ctx)
        sys.stdout.flush()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List each section's commands with their first lines."""
        for title, names in SECTIONS.values():
            commands = {name: self.get_command(ctx, name) for name in names.split()}
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{n:11}", c.get_short_help_str(80)) for n, c in commands.items() if c]
                )


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pmikit")
@click.pass_context
def pmikit(context: click.Context) -> None:
    """Word statistics and word vectors, by counting. Start with `pmikit demo`."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


class Notes(logging.Handler):
    """Writes the library's notes to standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        """Write one."""
        print(f"note: {printable(record.getMessage())}", file=sys.stderr)


def _fail(message: str, status: int = 2, listed: Sequence[str] = ()) -> int:
    print(f"error: {printable(message)}", *map(printable, listed), sep="\n  ", file=sys.stderr)
    return status


@worded_by(Flags())
def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    logger, notes = logging.getLogger("pmikit"), Notes()
    logger.addHandler(notes)
    try:
        if arguments is None:
            refuse_lost_quotes()
        # On Windows, Click would take a query such as war* for a pattern of file names.
        pmikit.main(arguments, "pmikit", standalone_mode=False, windows_expand_args=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "pmikit"
        message = " ".join(error.format_message().split())
        return _fail(f"{message[:1].lower()}{message[1:]} See `{command} --help`.")
    except PmikitError as error:
        cause = lack_of_files(error) or error
        first, *rest = cause.lines or [str(cause)]
        return _fail(first, listed=rest)
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted. Any model that was already saved is whole.", 130)
    except MemoryError:
        return _fail(
            "the machine ran out of memory. Pass a smaller --memory, or lower --max-words."
        )
    except (OSError, ImportError) as error:
        if lack := lack_of_files(error):
            return _fail(str(lack))
        if isinstance(error, ImportError):
            raise
        return _fail(f"{error.filename or 'cannot write the output'}: {error.strerror or error}.")
    finally:
        logger.removeHandler(notes)
    return 0


def _tidy_up_if_terminated() -> None:
    from pmikit.runtime.workspace import remove_all_scratch  # which loads NumPy

    def terminate(number: int, frame: object) -> None:
        remove_all_scratch()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, terminate)


def main() -> NoReturn:
    """The entry point. Only this changes the state of the whole process."""
    # BLAS reads these as NumPy loads. pmikit runs its own threads, and starting BLAS's only slows
    # a query down. Before macOS 15, there is no other way to limit Apple's Accelerate.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    _tidy_up_if_terminated()
    sys.setswitchinterval(1e-4)  # a thread that is back from a kernel would wait 5 ms for its turn
    # Dask would log a lost connection, with tracebacks, beside the one error that says so.
    os.environ.setdefault("DASK_DISTRIBUTED__LOGGING__DISTRIBUTED", "critical")
    logging.getLogger("distributed.client").disabled = True  # Dask sets its level apart
    keep_numba_lean()
    gc.set_threshold(100_000)  # the usual 700 spends a fifth of numba's import on collecting
    sys.stdout, sys.stderr = prepared(sys.stdout), prepared(sys.stderr)
    if status := run():
        with suppress(OSError):
            sys.stdout.flush()
        _discard_output()
    gc.freeze()  # the last collection would walk all that numba loaded, for nothing
    sys.exit(status)
