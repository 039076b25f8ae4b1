"""The arguments that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ibayes.errors import IbayesError, WorkbookError

if TYPE_CHECKING:
    from ibayes.batch.setting.table_source import TableSource
    from ibayes.batch.workers.spread import Workers

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class _Once(argparse.Action):
    """Stores an argument's value. argparse would let a second value cancel the first without a word."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        args: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if vars(args).setdefault("given_once", {}).setdefault(self.dest, value) != value:
            parser.error(f"{flag} is given twice, but takes only one value. Keep one of them.")
        setattr(args, self.dest, value)


def command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int] | None,
    summary: str,
    description: str,
    examples: str,
) -> argparse.ArgumentParser:
    """Add a command, with no ``run`` if it has actions of its own. Its help keeps its line breaks."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=description,
        epilog=f"examples:\n{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.register("action", None, _Once)
    parser.set_defaults(run=run)
    return parser


def add_books(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "books", nargs="+", type=path, metavar="BOOK", help="a workbook, a folder of them, or a wildcard"
    )


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=setting,
        metavar="NAME=VALUE",
        help="set an input, by its name or address; @FILE fills a range from a table; repeat it for more",
    )
    files = parser.add_argument_group("reading a CSV or .xlsx table")
    files.add_argument("--sheet", metavar="NAME", help="the sheet, if several could be meant")
    files.add_argument("--decimal", choices=".,", metavar="MARK", help=". or , where a number is ambiguous")
    files.add_argument("--encoding", default="utf-8", metavar="NAME", help="of a CSV file (default: utf-8)")


def source(args: argparse.Namespace, name: str) -> "TableSource":
    """A table's file, with the options for reading it."""
    from ibayes.batch.setting import table_source
    from ibayes.xlsx.files import loading

    return table_source.TableSource(
        name, loading.read(name, table_source.MAX_BYTES), args.decimal, args.encoding, args.sheet
    )


def load_tables(args: argparse.Namespace) -> None:
    """Read each ``@FILE`` of ``--set`` here, since a worker may be on another machine."""
    for at, (name, value) in enumerate(getattr(args, "set", ())):
        if value.startswith("@") and value[1:]:
            from ibayes.batch.setting.table_file import TableFile

            try:
                args.set[at] = name, TableFile(value, source(args, path(value[1:])))
            except WorkbookError as error:
                args.set[at] = name, TableFile(value, error)
    # A command takes one -o, or several. One that saves into a folder checks each file's path too.
    check_tables_are_kept(args, getattr(args, "targets", [getattr(args, "target", None)]))


def check_tables_are_kept(args: argparse.Namespace, targets: Iterable[str | Path | None]) -> None:
    """Refuse to save over a file that ``load_tables`` read."""
    if not (tables := table_paths(args)):
        return
    from ibayes.xlsx.files.atomic import same_file

    for target in filter(None, targets):
        if any(same_file(target, table) for table in tables):
            raise IbayesError(f"That would overwrite {target}, which --set reads. Give -o another path.")


def table_paths(args: argparse.Namespace) -> list[str]:
    """The files that ``load_tables`` read, which no result may replace."""
    return [path(value.text[1:]) for _, value in getattr(args, "set", ()) if not isinstance(value, str)]


def add_partial(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--partial",
        action="store_true",
        help="give #N/A for what cannot be computed as Excel would, and compute the rest",
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help="make RAND and its like give the same numbers in every run"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print everything as JSON, with every digit")


def add_workers(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=_count, metavar="N", help="use at most N cores (default: all)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="calculate on the Dask cluster at this address")


@contextmanager
def workers(args: argparse.Namespace) -> Iterator["Workers"]:
    """The workers that ``add_workers`` lets the user choose."""
    from ibayes.batch.workers.spread import Workers

    if args.scheduler is None:
        yield Workers(jobs=args.jobs)
        return
    from ibayes.batch.workers import cluster

    with cluster.connected(args.scheduler) as executor:
        yield Workers(executor)


def path(text: str) -> str:
    """A path argument. Windows' shells leave ``~`` to the program."""
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return os.path.expanduser(text)  # noqa: PTH111 (Path would drop a final slash)


def setting(text: str) -> tuple[str, str]:
    """A ``NAME=VALUE`` argument."""
    # A quoted sheet name may hold an equals sign of its own.
    found = re.fullmatch(r"((?:'[^']*')+[^=]*|[^=]+)=(.*)", text, re.DOTALL)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE. Write it as in --set sell_price=14")
    return found[1].strip(), found[2].strip()


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
