"""``ibayes freeze``: copy a workbook for a reader without the add-in."""

import argparse
from pathlib import Path

from ibayes.cli import options
from ibayes.cli.terminal import say
from ibayes.errors import IbayesError

_DESCRIPTION = """\
Recalculate a workbook and save a copy in which our formulas are replaced by their values.
So is every formula that shares their inputs. The copy says that it is frozen, and those inputs are locked."""
_EXAMPLES = """\
  ibayes freeze examplecoin.xlsx -o to-send.xlsx
  ibayes freeze examplecoin.xlsx --set sell_price=14 -o to-send.xlsx
"""


def add_parser(commands: options.Commands) -> None:
    """Add the command."""
    summary = "copy a workbook for a reader without the add-in"
    parser = options.command(commands, "freeze", run, summary, _DESCRIPTION, _EXAMPLES)
    parser.add_argument(
        "book", type=options.path, metavar="BOOK", help="the workbook, which is left as it is"
    )
    parser.add_argument(
        "-o", dest="target", required=True, type=options.path, metavar="PATH", help="the copy, or its folder"
    )
    options.add_set(parser)
    options.add_partial(parser)
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    """Recalculate and save the copy."""
    from ibayes.batch.runs import paths, workbooks
    from ibayes.batch.runs.jobs import Recalculation
    from ibayes.batch.workers.spread import Workers
    from ibayes.cli import printing
    from ibayes.xlsx.files import atomic

    source, into_folder = Path(args.book), paths.means_folder(args.target)
    target = Path(args.target, source.name) if into_folder else Path(args.target)
    if atomic.same_file(source, target):
        raise IbayesError(f"Freezing {source} over itself would lose its formulas. Give -o another path.")
    options.check_tables_are_kept(args, [target])
    job = Recalculation(typed=args.set, partial=args.partial, seed=args.seed, freeze=True)
    (outcome,) = workbooks.run(job, [source], [target], Workers(), make_folders=into_folder)
    if outcome.target:
        say(f"Saved {target}, with values in place of our formulas.")
    printing.problems(outcome)
    return outcome.status
