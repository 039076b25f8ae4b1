"""``ibayes recalc``: recalculate workbooks, print their results, and save them if told where."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ibayes.cli import options
from ibayes.cli.terminal import counted, say

if TYPE_CHECKING:
    from ibayes.batch.runs.jobs import Outcome

_DESCRIPTION = """\
Recalculate workbooks without Excel, and print the verdict and the named results.
Nothing is written unless -o or --in-place says where."""
_EXAMPLES = """\
  ibayes recalc examplecoin.xlsx
  ibayes recalc examplecoin.xlsx --workings
  ibayes recalc examplecoin.xlsx --set sell_price=14 --set prior_valid=25% -o dearer.xlsx
  ibayes recalc examplecoin.xlsx --set "first_test={4/5,2/7,?}" --show verdict
  ibayes recalc reports -o recalculated      every workbook in a folder, on all cores
"""


def add_parser(commands: options.Commands) -> None:
    """Add the command."""
    summary = "recalculate workbooks and print their results"
    parser = options.command(commands, "recalc", run, summary, _DESCRIPTION, _EXAMPLES)
    options.add_books(parser)
    options.add_set(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "-o", dest="target", type=options.path, metavar="PATH", help="save as this file, or in this folder"
    )
    where.add_argument("--in-place", action="store_true", help="save over each workbook")
    options.add_partial(parser)
    options.add_seed(parser)
    parser.add_argument("--show", action="extend", nargs="+", metavar="NAME", help="print only these cells")
    parser.add_argument("--workings", action="store_true", help="also print what each ibayes formula gives")
    parser.add_argument("--all", action="store_true", help="print every result and working, however many")
    options.add_json(parser)
    options.add_workers(parser)


def run(args: argparse.Namespace) -> int:
    """Recalculate, save and print."""
    from ibayes.batch.runs import paths
    from ibayes.batch.runs.jobs import Recalculation
    from ibayes.cli import batches, printing

    sources = paths.workbooks(args.books)
    # A wildcard or folder that happens to hold one workbook is still saved as many would be.
    many = len(args.books) > 1 or sources != [Path(args.books[0])]
    into_folder = args.target is not None and (many or paths.means_folder(args.target))
    if into_folder:
        targets = paths.in_folder(sources, args.target)
        options.check_tables_are_kept(args, targets)
    else:
        targets = sources if args.in_place else [] if args.target is None else [Path(args.target)]
    in_full = args.json or args.all
    workings = args.workings or args.all
    detailed = in_full or workings or len(sources) == 1
    job = Recalculation(
        typed=args.set,
        partial=args.partial,
        seed=args.seed,
        outputs=args.show or (None if detailed else ()),
        calls=0 if (args.show and not args.workings) or not detailed else None if in_full else printing.CALLS,
        labels=not args.json,
    )
    outcomes = batches.outcomes(args, job, sources, targets, make_folders=into_folder)
    if args.json:
        from ibayes.cli import machine

        machine.show(machine.run(outcomes))
    if detailed:
        for outcome in outcomes:
            if not (args.json or outcome.error):
                everything = args.all or bool(args.show)
                printing.one_book(
                    outcome, everything=everything, workings=workings, verdict_first=not args.show
                )
                say(_closing(outcome, bool(args.set)), *[""] * (outcome is not outcomes[-1]))
            printing.problems(outcome, everything=args.all)
    else:
        _many_books(outcomes, args.show)
    if len(outcomes) > 1 and not args.json:
        saved = sum(outcome.target is not None for outcome in outcomes)
        where = f"Saved {saved:,} in {args.target or 'place'}." if targets else "Nothing was saved."
        say(f"{printing.tally(outcomes, ('done', 'done with errors', 'not done'))} {where}")
    return max(outcome.status for outcome in outcomes)


def _closing(outcome: "Outcome", changed: bool) -> str:
    done = f"Recalculated {counted(outcome.formula_count, 'formula')} in {outcome.source}."
    if outcome.target:
        return f"{done} Saved {outcome.target}."
    return f"{done} To save the changes, add -o PATH or --in-place." if changed else done


def _many_books(outcomes: "list[Outcome]", show: list[str] | None) -> None:
    from ibayes.cli import alignment, printing
    from ibayes.sheet.cells import Cell, as_grid

    def cell(outcome: "Outcome", ref: str) -> Cell:
        rows = as_grid(outcome.results[ref])
        return rows[0][0] if len(rows) == len(rows[0]) == 1 else printing.in_one_line(rows)

    if show:
        rows = [[str(each.source), *(cell(each, ref) for ref in show)] for each in outcomes if not each.error]
        say(*alignment.aligned([["Workbook", *show], *rows]), "")
    for outcome in outcomes:
        printing.problems(outcome)
