"""Checks, long tables, labels and levels, and that every function reaches a page by its declaration."""

import pytest

from ibayes.batch.book import open_workbook
from ibayes.report.page import report
from ibayes.sheet.functions import FUNCTIONS
from ibayes.sheet.result_columns import Role
from ibayes.templates import catalog
from tests.books import book, column
from tests.report.models import APPEAL, drilling, literal_calls, table
from tests.report.pages import Page
from tests.test_docs import ROOT

CHECKS = {"H1": "Error rate", "I1": "=1=1", "H2": "Totals agree", "I2": "=SUM(B2:B4)=B7"}
STORED = [
    path
    for path in sorted(ROOT.glob("tests/stored/v?/*.xlsx"))
    if path.stem.removesuffix("-frozen") in catalog.TEMPLATES
]


def sections(source):
    made = report(source).page
    return {each.title: each for each in (*made.inputs, *made.results)}


def rows(section):
    return [[cell.text for cell in row] for row in (section.header, *section.rows) if row]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("BalanceCheck", "$I$2"),
        ("checkTotals", "$I$2"),
        ("CHECK_1", "$I$2"),
        ("bschk", "$I$2"),
        ("checks", "$I$1:$I$2"),
        ("model_checks", "$H$1:$I$2"),
    ],
)
def test_a_false_check_withdraws_the_verdict(name, cells):
    names = {name: f"=Model!{cells}"}
    made = report(drilling(CHECKS, names))
    assert made.page.verdict.answer == "No answer"
    assert [issue.cell for issue in made.problems] == ["Model!I2"]
    assert report(drilling({**CHECKS, "B7": 1}, names)).problems == []


def test_a_hidden_check_still_withdraws_the_verdict():
    source = drilling(CHECKS, {"checks": "=Model!$I$1:$I$2"}, lambda _, sheet: sheet.set_column("I:I", 0))
    assert report(source).page.verdict.answer == "No answer"


def test_a_checkout_is_no_check():
    assert report(drilling(CHECKS, {"checkout_open": "=Model!$I$2"})).problems == []


@pytest.mark.parametrize(("goal", "best"), [("max", 57), ("min", 58)])
def test_a_long_table_keeps_the_recommended_action(goal, best):
    payoffs = [{57: 999, 58: -999}.get(number, number) for number in range(60)]
    cells = table([["State", "Prior", *(f"Site {n}" for n in range(60))], ["Sure", 1, *payoffs]])
    cells["A5"] = f'==IBAYES_DECIDE(A1:B2,C1:BJ2,,,"{goal}")'
    cells["H5"] = "==IBAYES_EV(A1:B2,C1:BJ2)"
    found = sections(book(cells))
    options = [row[0] for row in rows(found["The options"])]
    assert options[1:3] == [f"Site {best}", "Site 59" if goal == "max" else "Site 0"]
    assert "Of 60 rows, 40 are shown: the best. The workbook has the rest." in found["The options"].notes
    assert f"Site {best}" in [row[0] for row in rows(found["Expected value"])]
    assert f"Site {best}" in rows(found[""])[0]


def test_a_long_belief_keeps_the_likeliest_and_the_unlisted():
    cells = table([[f"Cause {n}", 0.4 if n == 55 else 0.01] for n in range(60)])
    shown = rows(sections(book({**cells, "D1": "==IBAYES_UPDATE(A1:B60)"}))["What might be true"])
    assert (shown[1], shown[-1]) == (["Cause 55", "40.0%"], ["Anything unlisted", "1.0%"])


def test_a_long_table_of_the_users_own_keeps_its_order_and_the_answer():
    cells = {**column("A", [f"Site {n}" for n in range(60)]), **column("B", [f"={n}" for n in range(60)])}
    source = book({**cells, "D1": '="Site "&55'}, {"sites": "=Model!$A$1:$B$60", "answer": "=Model!$D$1"})
    assert [row[0] for row in rows(sections(source)["Sites"])] == [f"Site {n}" for n in (*range(39), 55)]


def test_a_table_of_text_keeps_its_first_row():
    cells = table([["Dry", "0.5 to 0.6"], ["Wet", "0.3 to 0.4"]]) | table(
        [["North", "Open"], ["South", "Shut"]], 5
    )
    cells |= {"D1": "==IBAYES_UPDATE(A1:B2)", "D8": '==A5:B6&"!"'}
    made = report(book(cells, {"states": "=Model!$D$8:$E$9"})).page
    assert [len(each.rows) for each in (*made.inputs, made.results[-1])] == [2, 2, 2]
    assert not any(each.header for each in (*made.inputs, made.results[-1]))


def test_results_take_the_labels_above_them():
    cells = {"H6": "Next well is dry", "H7": "=SUCCESSION(2,1)", "A15": "Drill or not"}
    cells |= {"H10": "Gusher rate", "H11": "==SUCCESSION_INTERVAL(0,0,0.8)"}
    found = sections(drilling(cells))
    assert [row[:2] for row in rows(found["Key figures"])] == [
        ["Next well is dry", "60.0%"],
        ["Gusher rate", "10.0% to 90.0%"],
    ]
    assert rows(found["Drill or not"])[1][0] == "Drill"


@pytest.mark.parametrize(
    "formula",
    [
        "IBAYES_EV(A1:B4,D1:E4,B6,B7)",
        "IBAYES_SHORTFALL(A1:B4,D1:E4,0)",
        "IBAYES_BREAKEVEN(A1:B4,D1:E4,0)",
        "IBAYES_TOLERANCE(A1:B4,D1:E4,0,B6)",
    ],
)
def test_rows_are_named_by_their_actions(formula):
    found = sections(drilling({"H10": "Mine", "H11": f"=={formula}"}))
    assert [row[0] for row in rows(found["Mine"])[1:]] == ["Drill", "Walk"]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("SUCCESSION_INTERVAL(8,2)", "Success rate, 95% sure"),
        ("SUCCESSION_INTERVAL(8,2,A1)", "Success rate, 80% sure"),
        ('SUCCESSION_INTERVAL(8,2,"lower")', "Success rate, 95% sure, one-sided"),
        ('SUCCESSION_INTERVAL({8;9},{2;1},"level 99.5%")', "Success rate, 99.5% sure"),
        ("SUCCESSION_RATE(3,1000,A1)", ", 80% sure"),
        ("SUCCESSION_POOL({8;9;3},{2;1;4},A1)", ", 80% sure"),
    ],
)
def test_a_range_gives_its_level(formula, words):
    assert words in Page(book({"A1": 0.8, "C3": f"=={formula}"})).text


def test_a_setting_counts_wherever_it_stands():
    shown = Page(drilling({"A16": '==IBAYES_DECIDE(A10:E13,D1:E4,B6,B7,"risk 900")'}))
    assert "Risk-adjusted value" in shown.verdict[1]


def test_the_remainder_is_named_where_it_alone_leaves_a_result_unbounded():
    cells = table([["State", "Prior", "Go", "Stop"], ["Good", 0.5, 100, 0], ["Bad", 0.4999, -10, 0]])
    shown = Page(book({**cells, "A6": "==IBAYES_DECIDE(A1:B3,C1:D3)"}))
    assert "leave 0.01% to anything unlisted" in shown.verdict[-1]
    assert shown.text.count("type rest") == 1


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_reaches_a_page_under_its_declared_title(name):
    function = FUNCTIONS[name]
    shown = Page(book({"B2": f"={literal_calls()[name]}"}))
    assert "No answer" not in shown.text
    assert function.title in shown.text or function.columns[0].role is Role.CAUTION


def test_each_analysis_of_a_tree_reaches_the_page():
    calls = ["DECIDE(A1:E7)", "FLIP(A1:E7)", "VOI(A1:E7)", "PROFILE(A1:E7)", "SHORTFALL(A1:E7,,100)"]
    shown = Page(
        book(table(APPEAL) | {f"G{1 + 20 * at}": f"==IBAYES_{call}" for at, call in enumerate(calls)})
    )
    assert shown.verdict[0] == "Settle"
    assert ["Court: Win chance", "50.0%", "above 52.1%", "Sue"] in shown.rows
    assert ["Court: Win payoff", "600", "above 620", "Sue"] in shown.rows
    assert ["Court", "115"] in shown.rows
    assert ["Sue", "60.0%"] in shown.rows
    assert shown.root.find_class("drawing")


def test_a_payoff_between_0_and_1_is_not_shown_as_a_chance():
    cells = table([["State", "Prior", "Go", "Stop"], ["Good", 0.5, 0.9, 0.5], ["Bad", 0.5, 0.3, 0.5]])
    assert ["Go: Good", "0.900", "below 0.700", "Stop"] in Page(
        book(cells | {"A6": "==IBAYES_FLIP(A1:B3,,C1:D3)"})
    ).rows


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_template_still_reports(path):
    source = open_workbook(path)
    made = report(source)
    assert (made.problems, made.page.verdict.answer) == ([], source["answer"])
    assert made.page.results
    assert made.page.inputs


def test_a_stored_templates_bounds_keep_their_meaning():
    found = sections(open_workbook(ROOT / "tests/stored/v2/root-cause.xlsx"))
    assert rows(found["After each clue"])[0][2:] == ["It is at least", "Anything unlisted at most"]
    found = sections(open_workbook(ROOT / "tests/stored/v2/reliability.xlsx"))
    assert rows(found["Pass rate"]) == [
        ["Best estimate", "Range, each end 95% sure"],
        ["98.3%", "95.0% to 100.0%"],
    ]


def test_replaced_inputs_lose_the_samples_sources():
    source = open_workbook(catalog.path("tree"))
    assert "Six of our last ten projects" in Page(source).text
    source["branches"] = APPEAL[1:]
    assert "Six of our last ten" not in Page(source).text


def test_counts_that_run_across_name_their_results():
    cells = table([["Line", "North", "South"], ["Good", 2, 8], ["Bad", 0, 0]])
    cells |= {"B5": "==SUCCESSION(B2:C2,B3:C3)", "B8": '==IFERROR(SUCCESSION_INTERVAL(B2:C2,B3:C3),"")'}
    chances, rates = map(rows, report(book(cells)).page.results)
    assert chances[1:] == [["North", "75.0%"], ["South", "90.0%"]]
    # With no failure, the ends are the cube roots, and the ninth roots, of 0.025 and 0.975.
    assert rates[1:] == [["North", "29.2% to 99.2%"], ["South", "66.3% to 99.8%"]]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_call_that_fails_or_is_cut_short_still_gets_a_page(name):
    call = literal_calls()[name]
    cells = {"A1": f"==IFERROR({name}(1/0,1/0,1/0,1/0),0)", "H1:H1": call, "O1:P2": call, "A40:L70": call}
    assert Page(book(cells)).verdict[0].startswith("Caution" if FUNCTIONS[name].explains else "No answer")


def test_an_interval_with_every_digit_is_rounded_outward():
    made = book({"A1": "=IBAYES_RANGE({1,2;10,1E+300;3,6}/{3,3;7,1;10,10})"})
    assert [row[1] for row in Page(made).rows[1:4]] == ["0.333 to 0.667", "at least 1.42", "0.3 to 0.6"]
