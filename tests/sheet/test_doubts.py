"""Trees, tests, counts and ends that could mean two things. Each is refused, with a remedy."""

import pandas as pd
import pytest

import ibayes
from tests.cells import failure, near, sheet, turn

HEADER = ["From", "Branch", "Chance", "Payoff", "To"]
PUMP = [
    HEADER,
    ["Start", "Repair", None, -50, "Pump"],
    [None, "Replace", None, -120, None],
    ["Pump", "Holds", 0.6, 0, None],
    [None, "Breaks", 0.4, None, "Then"],
    ["Then", "Replace late", None, -200, None],
    [None, "Rent", None, -250, None],
]
GAP = [None] * 5
ILL = [["Ill", 0.2], ["Well", 0.8]]


@pytest.mark.parametrize(
    "below",
    [
        [[None, "All amounts in $k", None, None, None]],
        [[None, "Source: the supplier", None, None, None]],
        [GAP, [None, "Checked in May", None, None, None]],
        [GAP, [None, "Tax rate", None, 0.25, None]],
    ],
)
def test_a_note_under_a_tree_is_no_branch(below):
    assert "may be a branch, or a note" in failure("CHOOSE", [*PUMP, *below])[1]
    # Repairing costs 50 + 0.4 x 200, or just 50 if the last row is a branch that costs nothing.
    assert sheet("CHOOSE", PUMP) == [["Replace"]]
    assert sheet("CHOOSE", [*PUMP, *below[:-1], ["Then", *below[-1][1:]]]) == [["Repair"]]


def test_a_gap_within_a_tree_and_a_branch_with_only_a_name_are_read():
    assert sheet("CHOOSE", [*PUMP[:2], GAP, *PUMP[2:]]) == [["Replace"]]
    assert sheet("CHOOSE", [*PUMP, [None, "Do nothing", None, None, None]]) == [["Repair"]]


def test_a_chance_node_that_lacks_its_chances_is_no_decision():
    types = ["Type", "Decision", None, "Chance", None, "Chance", None]
    assert (
        "has no chances"
        in failure("CHOOSE", [[*row, word] for row, word in zip(PUMP, types, strict=True)])[1]
    )


def test_chances_are_not_taken_from_a_node_with_the_same_branches():
    plants = [
        HEADER,
        ["Start", "Big", None, -100, "Big plant"],
        [None, "Small", None, -30, "Small plant"],
        ["Big plant", "High", 0.5, 300, None],
        [None, "Low", 0.5, 20, None],
        ["Small plant", "High", None, 100, None],
        [None, "Low", None, 20, None],
    ]
    assert 'it has the branches of "Big plant", but no chances' in failure("CHOOSE", plants)[1]
    plants[-1][1] = "Low price"
    assert sheet("CHOOSE", plants) == [["Small"]]


def fire(header, chance, safe):
    return [
        ["From", "Branch", header, "Payoff", "To"],
        ["Start", "Insure", None, -40, None],
        [None, "Go bare", None, None, "Fire"],
        ["Fire", "Burns", chance, -3000, None],
        [None, "Safe", safe, 0, None],
    ]


def test_rest_does_not_hide_whether_chances_are_percentage_points():
    assert "0.5 may be 50% or 0.5%" in failure("CHOOSE", fire("Chance (%)", 0.5, "rest"))[1]
    assert "0.5 may be" in failure("UPDATE", [["Risk", "Prior (%)"], ["Fire", 0.5], ["None", "rest"]])[1]
    for header, chance, safe in [("Chance (%)", 0.5, 99.5), ("Chance (%)", "0.5%", "rest")]:
        assert sheet("DECIDE", fire(header, chance, safe))[2][:3] == near([["Go bare", -15, -15]])[0]
    assert sheet("DECIDE", fire("Chance", 0.5, "rest"))[2][:3] == near([["Go bare", -1500, -1500]])[0]


def test_a_title_that_says_costs_asks_a_tree_for_its_goal():
    costs = [[abs(cell) if type(cell) is int else cell for cell in row] for row in PUMP]
    assert 'Give "min"' in failure("CHOOSE", [["Costs in $k", *GAP[1:]], *costs])[1]
    assert sheet("CHOOSE", [["Costs in $k", *GAP[1:]], *costs], "min") == [["Replace"]]
    assert sheet("CHOOSE", [["Costs in $k", *GAP[1:]], *PUMP]) == [["Replace"]]


def swab(header, price):
    return [
        ["Test", header, "Result", "Ill", "Well"],
        ["Swab", price, "Yes", 0.9, 0.2],
        [None, None, "No", 0.1, 0.8],
    ]


@pytest.mark.parametrize("name", ["PLAN", "VOI"])
def test_a_price_is_in_the_unit_of_the_payoffs(name):
    payoffs = [["State", "Treat ($k)", "Wait ($k)"], ["Ill", 80, 20], ["Well", 70, 100]]
    assert "different units" in failure(name, ILL, swab("Price ($)", 1000), payoffs)[1]
    assert "another unit" in failure(name, ILL, swab("Price", "$1k"), payoffs)[1]
    assert "another unit" in sheet("CHECK", ILL, swab("Price", "$1k"), payoffs)[0][0]
    # Treating after a Yes and waiting after a No gives 14.4 + 11.2 + 0.4 + 64 - 1, and just waiting 84.
    assert sheet("VOI", ILL, swab("Price ($k)", 1), payoffs) == near([[5, 5]])


@pytest.mark.parametrize("header", ["Trials", "Visitors", "Units tested", "Total", "No. of attempts"])
@pytest.mark.parametrize("name", ["SUCCESSION", "SUCCESSION_POOL", "SUCCESSION_BEST", "SUCCESSION_FIT"])
def test_trials_do_not_pass_for_failures(name, header):
    assert (
        "must be the failures"
        in failure(name, turn([["Passed", 80, 70, 50]]), turn([[header, 100, 120, 90]]))[1]
    )
    counts = pd.DataFrame({"Passed": [80, 70, 50], header: [100, 120, 90]})
    with pytest.raises(ibayes.InputError, match="must be the failures"):
        getattr(ibayes, name.lower())(counts["Passed"], counts[header])


def test_a_year_above_a_group_is_no_item():
    assert "may be a year" in failure("SUCCESSION_BEST", turn([[2025, 80, 50]]), turn([[2025, 1420, 950]]))[1]


def test_a_rate_of_failure_is_refused_only_if_the_counts_look_like_successes():
    priors, rates = [["Good", 0.7], ["Bad", 0.3]], [["Lot", "Defect rate"], ["Good", 0.05], ["Bad", 0.3]]
    assert "Swap M and N" in failure("TRIALS", priors, rates, 18, 2)[1]
    good, bad = 0.7 * 0.05**2 * 0.95**18, 0.3 * 0.3**2 * 0.7**18
    assert sheet("TRIALS", priors, rates, 2, 18)[1][1] == pytest.approx(good / (good + bad))


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("RANGE", [[["Low", "High"], [500, "1.2m"]]], "another unit"),
        ("RANGE", [[["Low ($k)", "High ($m)"], [1, 2]]], "different units"),
        ("RANGE", [[["Scenario", "Base", "Std dev"], ["Boom", 30, 50]]], "is a spread"),
        ("RANGE", [[["Estimate"], [30]], [["±"], [50]]], "is a spread"),
        ("UPDATE", [[["Cause", "Likelihood rank"], ["A", 1], ["B", 2], ["???", 0.05]]], 'under "Rank" alone'),
        ("CHOOSE", [[[*HEADER[:3], "Lost profit", "To"], *PUMP[1:]]], 'Give "min"'),
        ("DECIDE", [[[0.3, 0.7]], [["Expand", "Hold"], [300, 80], [-200, 20]]], "down or across"),
    ],
)
def test_other_tables_in_doubt(name, arguments, words):
    assert words in failure(name, *arguments)[1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: ibayes.intervals(pd.DataFrame({"a": [1, 2], "b": [3, 4]}, index=["low", "high"])),
            "Transpose",
        ),
        (lambda: ibayes.choose([0.5, 0.5], pd.DataFrame({"low": [30, 20], "high": [15, 60]})), "rename them"),
        (lambda: ibayes.succession_best([8, 30], [142, 142], ibayes.Prior(2, 30)), "this is a prior"),
        (
            lambda: ibayes.succession_pool({"A": 1, "B": 2, "All": 3}, {"A": 5, "B": 6, "All": 11}),
            "worked out",
        ),
        (
            lambda: ibayes.succession_decide(37, 3, pd.DataFrame({"Ship": {0: -900, 1: 100}})),
            "may be the rate",
        ),
    ],
)
def test_python_values_in_doubt(call, words):
    with pytest.raises(ibayes.InputError, match=words):
        call()


@pytest.mark.parametrize(
    "payoffs",
    [
        [["Capacity", None, None], ["State", "1 shift", "2 shifts"], ["Ill", 5, 6], ["Well", 8, 9]],
        [["Low dose", "High dose"], [5, 6], [8, 9]],
        [["Option (a)", "Option (b)"], [5, 6], [8, 9]],
        [["Sell at a loss", "Hold"], [5, 6], [8, 9]],
    ],
)
def test_ordinary_names_are_in_no_doubt(payoffs):
    assert [row[1:3] for row in sheet("DECIDE", ILL, payoffs)[1:]] == near([[7.4, 7.4], [8.4, 8.4]])


def test_nor_are_these_ordinary_tables():
    assert sheet("EV", ILL, [["Total cost"], [5], [8]]) == near([[7.4, 7.4]])
    counts = [["Disk", 5], ["Net", 3]]
    assert sheet("PRIORS", [["Outages", None], ["Cause", "12-month count"], *counts]) == sheet(
        "PRIORS", counts
    )
    assert len(sheet("SUCCESSION_POOL", turn([[2000, 1950, 1990]]), turn([[2000, 2050, 2010]]))) == 3
    ill, well = 0.2 * 0.3**6 * 0.7**4, 0.8 * 0.45**6 * 0.55**4
    belief = sheet("TRIALS", ILL, [["Defect-free rate"], [0.3], [0.45]], 6, 4)
    assert belief[1][1] == pytest.approx(ill / (ill + well))


@pytest.mark.parametrize(
    ("title", "header"),
    [
        ("Low-cost airline", "Payoff"),
        ("Costs and prices", "Profit"),
        (None, "Net income"),
        (None, "10-year NPV"),
    ],
)
def test_a_tree_of_plain_gains_needs_no_goal(title, header):
    rows = [["Start", "Settle", None, 200, None], [None, "Sue", None, 300, None]]
    assert sheet("CHOOSE", [[title, *GAP[1:]], [*HEADER[:3], header, "To"], *rows]) == [["Sue"]]
