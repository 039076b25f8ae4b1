import csv
import io
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.batch.runs.models import chance, model, saved


@pytest.fixture(autouse=True)
def cases(folder):
    Path("cases.csv").write_text("Name;Wins;tag\n=cmd;5;@a\nBad;-1;b\nBase;2;plain\n", encoding="utf-8")


def test_a_pipe_gets_csv_and_a_failure_is_a_row(ibayes):
    status, out, err = ibayes("sweep", "model.xlsx", "cases.csv", "--output", "chance", "--output", "echo")
    header, first, bad, base = csv.reader(io.StringIO(out))
    assert header == ["Name", "Wins", "tag", "chance", "echo", "cause"]
    assert first == ["'=cmd", "5", "'@a", "0.6", "'@a!", ""]
    assert bad[3] == "#NUM!" and bad[5].startswith("Model!B5: ")
    assert base == ["Base", "2", "plain", repr(3 / 7), "plain!", ""]
    assert status == 1 and err.startswith("3 scenarios: 2 done, 1 failed.")


def test_a_terminal_gets_a_table(ibayes, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = ibayes("sweep", "model.xlsx", "cases.csv", "--output", "chance").out
    assert ["Base", "2", "plain", "0.4286"] in [line.split() for line in out.splitlines()]


@pytest.mark.parametrize("source", ["@counts.csv", "@~/counts.csv"])
def test_a_table_that_is_set_is_never_overwritten(source, ibayes, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path.cwd()))
    Path("counts.csv").write_text("5\n6\n")
    status, _, err = ibayes(
        "sweep",
        "model.xlsx",
        "--vary",
        "sell_price=1:2:2",
        "--set",
        f"Model!B1:B2={source}",
        "-o",
        "counts.csv",
    )
    assert Path("counts.csv").read_text() == "5\n6\n"
    assert status == 2 and "would overwrite" in err


@pytest.mark.parametrize("command", ["recalc", "freeze"])
@pytest.mark.parametrize(("path", "target"), [("counts.xlsx", "counts.xlsx"), ("data/model.xlsx", "data")])
def test_nor_does_a_saved_workbook_overwrite_that_table(command, path, target, ibayes):
    table = openpyxl.Workbook()
    table.active["A1"], table.active["A2"] = 5, 6
    Path("data").mkdir()
    table.save(path)
    before = Path(path).read_bytes()
    status, _, err = ibayes(command, "model.xlsx", "--set", f"Model!B1:B2=@{path}", "-o", target)
    assert Path(path).read_bytes() == before
    assert status == 2 and "would overwrite" in err


def test_a_workbook_of_the_named_results(ibayes):
    assert ibayes("sweep", "model.xlsx", "--set", "sell_price=10", "cases.csv", "-o", "out.xlsx").out == ""
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet[1]][3:] == ["chance", "worth", "echo", "cause"]
    assert [cell.value for cell in sheet[2]] == ["=cmd", 5, "@a", 0.6, 6, "@a!", None]
    assert sheet["A2"].data_type == "s"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "cases.csv"], "would overwrite"),
        (["-o", "./model.xlsx"], "would overwrite"),
        (["--set", "wins=1"], "--set would do nothing"),
        (["--save", "{#}.html", "--freeze"], "Leave it off"),
        (["--save", "out/{Name}"], "End it in .xlsx"),
        (["--freeze"], "--save"),
        (["--save", "out.xlsx"], "Use {Name}, {Wins}, {tag}, or {#}"),
        (["--save", "out/{Nmae}.xlsx"], "Use {Name}"),
        (["--save", "out/{Name}.xlsm"], "End that name in .xlsx"),
        (["--vary", "wins=1:2:2"], "varied twice"),
        (["--vary", "losses=1:2"], "FROM:TO:COUNT"),
        (["--vary", "losses=1:inf:3"], "FROM:TO:COUNT"),
        (["--vary", "losses=1:2:0"], "not from 2 to"),
        (["--vary", "losses={1,x}"], "not a number"),
        (
            ["--vary", "losses=1:2:1000", "--vary", "sell_price=1:2:1000"],
            "3,000,000 scenarios, past the limit",
        ),
        (["-o", "out.txt"], ".csv or .xlsx"),
        (["--output", "out.csv"], "use -o out.csv"),
        (["--output", "chanse", "-o", "out.csv"], "Did you mean chance"),
    ],
)
def test_what_is_not_done_writes_nothing(ibayes, folder, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = ibayes("sweep", "model.xlsx", "cases.csv", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_refused_formula_ends_the_run_unless_partial(ibayes):
    model(Path("model.xlsx"), B3="=NOSUCH(1)")
    assert ibayes("sweep", "model.xlsx", "cases.csv").status == 2
    status, out, _ = ibayes("sweep", "model.xlsx", "cases.csv", "--partial")
    first = next(csv.DictReader(io.StringIO(out)))
    assert (status, first["chance"], first["worth"]) == (1, "0.6", "#N/A") and "Model!B3" in first["cause"]


def table(out):
    return list(csv.reader(io.StringIO(out)))[1:]


def test_a_blank_fails_unless_kept(ibayes):
    Path("cases.csv").write_text("wins,losses\n,3\n", encoding="utf-8")
    command = ["sweep", "model.xlsx", "cases.csv", "--output", "worth"]
    assert ibayes(*command).status == 1
    assert table(ibayes(*command, "--blank", "keep").out) == [["2", "3", "6", ""]]


def test_a_grid_needs_no_file(ibayes):
    status, out, _ = ibayes(
        "sweep", "model.xlsx", "--vary", "Sell price=-10%:0.3:5", "--vary", "tag={a,1}", "--output", "echo"
    )
    prices = ["-0.1", "0", "0.1", "0.2", "0.3"]
    assert (status, table(out)) == (0, [[price, tag, f"{tag}!", ""] for price in prices for tag in "a1"])


def test_a_grid_multiplies_a_files_scenarios(ibayes):
    out = ibayes("sweep", "model.xlsx", "cases.csv", "--vary", "losses=0:3:2", "--output", "chance").out
    assert [(row[0], row[3], row[4]) for row in table(out)[4:]] == [
        ("Base", "0", "0.75"),
        ("Base", "3", repr(3 / 7)),
    ]


@pytest.mark.parametrize("freeze", [[], ["--freeze"]])
def test_each_scenario_is_saved_under_a_safe_name_of_its_own(ibayes, folder, freeze):
    names = ["North", "north", "../up", "CON", "a/b:c?", "", "..", "é" * 300, "Bad"]
    rows = [f"{name},{'x' if name == 'Bad' else wins}" for wins, name in enumerate(names)]
    Path("cases.csv").write_text("\n".join(["Name,wins", *rows]), encoding="utf-8")
    status, out, _ = ibayes("sweep", "model.xlsx", "cases.csv", "--save", "out/{name}.xlsx", *freeze)
    *files, bad = (row["file"] for row in csv.DictReader(io.StringIO(out)))
    stems = ["North", "north (2)", "_._up", "_CON", "a_b_c_", "_", "__", "é" * 50]
    assert (status, bad, files) == (1, "", [str(Path("out", f"{stem}.xlsx")) for stem in stems])
    assert len(list(folder.rglob("*.xlsx"))) == len(files) + 1
    assert [saved(file, "B5") for file in files] == [chance(wins) for wins in range(len(files))]
    assert (openpyxl.load_workbook(files[0])["Model"]["B5"].data_type == "f") != bool(freeze)


def test_a_copy_never_replaces_the_workbook_and_one_that_cannot_be_written_stops_no_other(ibayes):
    before = Path("model.xlsx").read_bytes()
    Path("taken.xlsx").mkdir()
    status, out, _ = ibayes("sweep", "model.xlsx", "--vary", "tag={taken,model}", "--save", "{tag}.xlsx")
    taken, copy = csv.DictReader(io.StringIO(out))
    assert status == 1 and "is a folder" in taken["cause"] and copy["file"] == "model (2).xlsx"
    assert Path("model.xlsx").read_bytes() == before


def test_a_report_for_each_scenario(ibayes):
    ibayes("new", "examplecoin")
    assert (
        ibayes("sweep", "examplecoin.xlsx", "--vary", "sell_price=12:14:2", "--save", "{#}.html").status == 0
    )
    today, dearer = (Path(f"{number}.html").read_text(encoding="utf-8") for number in (1, 2))
    assert "against $12.00" in today and "against $14.00" in dearer and "against $12.00" not in dearer
