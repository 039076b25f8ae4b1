"""The rules for reading ranges, one by one, and the causes given when they are broken."""

from math import prod

import pandas as pd
import pytest

import ibayes
from ibayes.sheet.cells import CellError
from tests.cells import failure, near, sheet, turn

AMY = [["Valid", 0.25], ["Invalid", 0.7]]
HOLD = [[4], [20]]
NA = CellError("#N/A")


@pytest.mark.parametrize(
    ("priors", "payoffs"),
    [
        ([["Amy's beliefs", None], [None, None], ["State", "Prior"], *AMY], HOLD),
        ([*AMY, ["???", "the rest"]], HOLD),
        ([["Valid", 25], ["Invalid", 70], ["Other", None]], HOLD),
        ([["Valid", 0.25 * 1.004], ["Invalid", 0.7 * 1.004], ["?", 0.05 * 1.004]], HOLD),
        ([*AMY, ["Total", 0.95]], [[4], [20], [24]]),
        ([["Valid", None, 0.25], ["Invalid", None, 0.7]], HOLD),
        ([["Valid", 0.25], [None, 0.7]], HOLD),
        ([[2025, 0.25], [2026, 0.7]], [["Year", "Hold"], [2026, 20], [2025, 4]]),
        ([["Valid", 0.25], ["Invalid", 0.7], ["Spare", "rest"]], [[4], [20], [0]]),
        ([["Spare", "rest"], *AMY], [[0], [4], [20]]),
        ([["0-10", 0.25], ["10-20", 0.7]], [["10-20", 20], ["0-10", 4]]),
        ([["Valid", 0.25], ["???", None], ["Invalid", 0.7]], HOLD),
        ([["Valid", 0.25], [None, None], ["Invalid", 0.7]], HOLD),
        (AMY, [["Payoffs", None], ["State", 2025], ["Valid", 4], ["Invalid", 20]]),
        (AMY, [["Valid", "0.004k"], ["Invalid", "0.02k"]]),
        (AMY, [["State", "5k"], ["Valid", 4], ["Invalid", 20]]),
        ([["Rate", "Prior"], [0.1, 0.25], [0.5, 0.7]], HOLD),
        ([["Cause", "2024 share"], *AMY, ["TOTAL:", 0.95]], HOLD),
        ([["<10", 0.25], ["10 to 20", 0.7]], [["10 to 20", 20], ["<10", 4]]),
        ([["P(state)"], [0.25], [0.7]], [[None], [4], [20]]),
        ([[0.25], [0.7]], [["Valid", 4], ["Invalid", 20], ["???", 0]]),
        ([[0.05], [0.25], [0.7]], [["Other", None], ["Valid", 4], ["Invalid", 20]]),
        ([["None", 0.25], ["Some", 0.7]], [[None, None], [4, None], [20, None]]),
        ([["0-10%", 0.25], ["10-20%", 0.7]], HOLD),
        ([[1, 25], [2, 70], ["???", 5]], HOLD),
        (AMY, [[4, 20]]),
        (AMY, [["Invalid", "Valid"], [20, 4]]),
        (AMY, [["Hold", 4, 20]]),
        (AMY, [["Valid", 4], ["Spare", None], ["Invalid", 20], ["Total", 24]]),
        ([*AMY, *[[None, None]] * 5000], [*HOLD, *[[None]] * 5000]),
    ],
)
def test_layouts_of_amys_problem(priors, payoffs):
    assert sheet("EV", priors, payoffs, 0, 0) == near([[15, 15]])


@pytest.mark.parametrize(
    ("priors", "payoffs", "code", "words"),
    [
        ([[30], [40]], HOLD, "#NUM!", "total 70"),
        ([["A", 0.7], ["B", 0.5], ["???", None]], HOLD, "#NUM!", "total 1.2"),
        ([["A", 0.5], ["Other", 0.2], ["?", 0.3]], [[1]], "#VALUE!", "both stand for everything else"),
        ([["A", "20 to 30"], ["B", 50]], HOLD, "#NUM!", "type 30%"),
        ([["A", 18264], ["B", 0.5]], HOLD, "#NUM!", "turned a fraction into a date"),
        ([["A", 0.2], ["B", None]], HOLD, "#VALUE!", 'range, row "B": it is blank'),
        ([["A", 0.2], ["A ", 0.3]], [["A", 1], ["B", 2]], "#VALUE!", "listed twice"),
        ([["A", 0.5], [None, 0.5]], HOLD, "#VALUE!", "row 2 has no label"),
        ([[0.2, 0.4], [0.3, 0.6], [0, 0.1]], HOLD, "#VALUE!", "Select the whole belief table"),
        ([[0.5], [0.3], [0.2]], [["oops"], [2], [3]], "#VALUE!", 'below the header "oops"'),
        ([["Name", "Prior"], [None, None], ["???", None]], HOLD, "#VALUE!", "holds no numbers"),
        (None, HOLD, "#VALUE!", "holds no numbers"),
        (AMY, None, "#VALUE!", "payoffs: it is blank"),
        (AMY, [["Valid", 4], ["Invaild", 20]], "#VALUE!", '"Invaild" is not a hypothesis'),
        (AMY, [["Real", 4, 1], ["Fake", 20, 1]], "#VALUE!", '"Real" is not a hypothesis'),
        (AMY, [["Hold"], [4], [20], [0]], "#VALUE!", "row 4: no hypothesis"),
        (
            [["State", "Prior"], *AMY, ["???", None]],
            [[17], [4], [20]],
            "#VALUE!",
            "may be a header of numbers",
        ),
        (AMY, [[2025], [4], [20]], "#VALUE!", "may be a header of numbers"),
        ([["State", 0.25], ["Federal", 0.7]], HOLD, "#VALUE!", "may be a header or a hypothesis"),
        ([[100, 0.25], [200, 0.7]], [[100, 50], [200, 80]], "#VALUE!", "could be labels or values"),
        (AMY, [[4, 12], [20, None]], "#VALUE!", 'row "Invalid", column "Action 2": it is blank'),
        (AMY, [["1,200"], [20]], "#VALUE!", "could be 1200 or 1.2"),
        (AMY, [["Go", " Go"], [1, 2], [3, 4]], "#VALUE!", "two actions are called"),
        (AMY, [[1e300], [20]], "#NUM!", "exactly infinite"),
        (AMY, [[4], [NA]], "#N/A", "payoffs, row 2"),
    ],
)
def test_causes(priors, payoffs, code, words):
    found, cause = failure("EV", priors, payoffs, 0, 0)
    assert found == code
    assert words in cause
    assert len(cause) <= 255  # The most that Excel takes from VBA in an array.


@pytest.mark.parametrize(("likelihood", "hint"), [(80, "80%"), (2.5, "density or ratio"), (46033, "=1/11")])
def test_a_likelihood_above_one_is_explained(likelihood, hint):
    assert hint in failure("UPDATE", AMY, [[likelihood], [0.5]])[1]


def test_a_row_missing_from_a_square_table_is_not_read_the_other_way():
    assert failure("UPDATE", [[0.3]] * 3, [[0.1, 0.2, 0.3], [None] * 3, [0.4, 0.5, 0.6]])[0] == "#VALUE!"


def test_numbers_can_name_actions():
    table = sheet("DECIDE", AMY, [[None, 100, 200], ["Valid", 1, 0], ["Invalid", 1, 2]], 0, 0)
    assert [row[0] for row in table] == ["Action", 100, 200]
    table = sheet("DECIDE", AMY, [["Order", "Wait", 200], ["Valid", 1, 0], ["Invalid", 1, 2]], 0, 0)
    assert [row[0] for row in table] == ["Action", "Wait", 200]
    assert (
        "clear its first cell"
        in failure("DECIDE", AMY, [["Order", 1, 2], ["Valid", 1, 0], ["Invalid", 1, 2]])[1]
    )


def test_labels_come_from_whichever_range_has_them():
    table = sheet("UPDATE", [[0.25], [0.7]], [["Valid", 0.8], ["Invalid", 0.2]])
    assert [row[0] for row in table[1:]] == ["Valid", "Invalid", "???"]


@pytest.mark.parametrize(
    "lo",
    [
        [[0, None, 12]],
        [[0], [12]],
        [[None, 0, None, 12]],
        [["Worst case", 0, None, 12]],
        [["sell", 12], ["hold", 0]],
    ],
)
def test_a_bound_for_each_action(lo):
    payoffs = [[None, "Hold", "Spare", "Sell"], ["Valid", 4, None, 12], ["Invalid", 20, None, 12]]
    assert sheet("EV", AMY, payoffs, lo, 20) == near([[15, 16], [12, 12.4]])


@pytest.mark.parametrize(
    ("lo", "hi", "code"), [(5, 1, "#NUM!"), ([[0, 100]], None, "#VALUE!"), ("x", 1, "#VALUE!")]
)
def test_bad_bounds(lo, hi, code):
    assert failure("EV", AMY, HOLD, lo, hi)[0] == code


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize(
    "part",
    [
        lambda table: [*table, [None] * 5],
        lambda table: table[1:],
        lambda table: [row[1:] for row in table],
        lambda table: [row[1:] for row in table[1:]],
        lambda table: [row[:3] for row in table],
        lambda table: [row[1:3] for row in table[1:]],
        lambda table: [[row[0], *row[3:]] for row in table],
        lambda table: [list(map(str, row)) for row in table],
    ],
)
def test_parts_of_a_belief_table(part, across):
    selected = part(sheet("UPDATE", AMY, [[0.8, 0.2], ["2/7", 0.8]]))
    priors, payoffs = (turn(selected), turn(HOLD)) if across else (selected, HOLD)
    assert sheet("EV", priors, payoffs, 10, 20) == near([[15.44, 17.44]])


@pytest.mark.parametrize(
    "part",
    [lambda table: table[:3], lambda table: [row[3:] for row in table[1:]], lambda t: [r[:4] for r in t]],
)
def test_parts_that_lose_something_are_refused(part):
    table = sheet("UPDATE", AMY, [[0.8], [0.2]])
    assert "belief table" in failure("EV", part(table), HOLD, 0, 0)[1]


def test_a_nested_call_passes_the_cause_on():
    failed = sheet("UPDATE", [[0.7], [0.5]])
    assert sheet("EV", failed, HOLD) == [[failed[0][0], *failed[0]]]
    assert sheet("DECIDE", [[*failed[0], None], [None] * 3], HOLD) == failed
    assert sheet("CHECK", failed) == [[failed[0][1]]]
    assert sheet("CHOOSE", failed, HOLD) == [[CellError("#NUM!")]]


def test_cases_under_a_catch_all_add_to_the_unknown():
    table = sheet("PRIORS", [["Disk", 6], ["Other", 2]])
    assert [row[:2] for row in table[1:]] == near([["Disk", 0.9 * 6 / 8], ["Other", 0.1 + 0.9 * 2 / 8]])


@pytest.mark.parametrize("names", [["Heads", "Tails"], [2030, 2031]])
@pytest.mark.parametrize("header", [[], [["Name", "", ""]], [["Name", "First", "Second"]]])
def test_a_table_with_only_its_labels_is_no_evidence(names, header):
    priors = [["Name", "Prior"], [names[0], 0.25], [names[1], 0.7], ["???", None]]
    unfilled = [*header, *([name, "", ""] for name in [*names, "???"])]
    assert sheet("UPDATE", priors, unfilled) == sheet("UPDATE", priors)


LOSSES = [["None", 0.9], ["Partial", 0.08], ["Total", 0.02]]
UP_DOWN = [["State", "Prior"], ["Up", 0.2], ["Down", 0.8]]
STOCK = near([[0.4, 0.4], [3, 3]])


@pytest.mark.parametrize("nest", [lambda priors: priors, lambda priors: sheet("UPDATE", priors)])
@pytest.mark.parametrize("labels", [False, True])
def test_a_hypothesis_named_total_counts(nest, labels):
    payoffs = [["State", "Insure", "Skip"], ["None", -3, 0], ["Partial", -3, -10], ["Total", -3, -200]]
    assert sheet("CHOOSE", nest(LOSSES), [row[not labels :] for row in payoffs]) == [["Insure"]]


@pytest.mark.parametrize(
    ("last", "worth"),
    [(-200, -104.5), (-20, -4.5), (None, -4.5), (-10, -4.5), (-4.5, -4.5)],
    ids=["its own payoff", "a sum", "a blank", "a mean", "an expected value"],
)
def test_the_other_ranges_decide_whether_a_row_is_a_total(last, worth):
    priors = [["None", 0.3], ["Partial", 0.2], ["Total", 0.5]]
    assert sheet("EV", priors, [[-5], [-15], [last]], 0, 0) == near([[worth, worth]])


def test_a_row_that_may_be_either_is_refused_if_nothing_decides():
    priors = [["None", 0.3], ["Partial", 0.2], ["Total", 0.5]]
    assert "may be a hypothesis, or the total" in failure("UPDATE", priors)[1]
    assert "may be a hypothesis, or the total" in failure("EV", priors, [[0], [0], [0]], -9, 9)[1]
    assert "may be a kind" in failure("PRIORS", [["None", 3], ["Partial", 2], ["Total", 5]])[1]
    assert "may be a kind" in failure("PRIORS", [["All", 8], ["Disk", 5], ["Net", 3]])[1]
    assert "no label" in failure("PRIORS", [["Disk", 5], ["Net", 3], [None, 8]])[1]


def test_a_total_with_no_prior_does_not_hide_its_payoff():
    assert "Total" in failure("EV", [*LOSSES[:2], ["Total", None]], [[0], [-10], [-200]], 0, 0)[1]
    assert "not the sum" in failure("EV", LOSSES[:2], [["None", 0], ["Partial", -10], ["Total", -200]])[1]


@pytest.mark.parametrize("last", [-9, 0, 10, 10.5, 12, 13, 30])
def test_a_row_more_beside_a_belief_table_is_the_unknown_only_under_a_header_of_words(last):
    belief = sheet("UPDATE", [[0.25], [0.7]])
    assert sheet("EV", belief, [["Hold"], [4], [20], [last]]) == near([[15 + last / 20] * 2])
    assert "may be a header of numbers" in failure("EV", belief, [[4], [20], [last]])[1]


@pytest.mark.parametrize(
    ("payoffs", "limits"),
    [
        ([["Hold"], [4], [20], [24]], ()),
        ([["Hold"], [4], [20], [12]], (0,)),
        ([["Hold"], [4], [20], [15.79]], ()),
        ([["Hold", "Sell"], [4, 10], [20, 30], [12, 20]], ()),
    ],
)
def test_a_total_beside_a_nested_call_is_never_the_entry_of_the_unknown(payoffs, limits):
    belief = sheet("UPDATE", [*AMY, ["Total", 0.95]], [[0.8], ["2/7"], [None]])
    assert "may be a total or a mean" in failure("EV", belief, payoffs, *limits)[1]


def test_a_large_first_count_is_no_date():
    table = sheet("PRIORS", [["Fine", 12000], ["Late", 30], ["Lost", 2]], "good-turing")
    assert table[1][:2] == near([["Fine", 12000 / 12032]])[0]


def test_a_year_above_counts_is_a_header():
    counts = [["Disk", 5], ["Net", 2], ["Power", 1]]
    assert sheet("PRIORS", [["Cause", 2025], *counts]) == sheet("PRIORS", counts)


@pytest.mark.parametrize("numbers", [(13, 1), (7, 7)])
@pytest.mark.parametrize(
    "header",
    [
        "Total",
        "Total cost",
        "Sum",
        "Average ($k)",
        "All",
        "Difference",
        "Posterior",
        "No.",
        "Max",
        "Expected value",
        "Avg.",
        "Weighted avg",
        "Std dev",
    ],
)
def test_a_summary_is_refused_whatever_its_numbers(header, numbers):
    payoffs = [["Stock", "Bond", header], [10, 3, numbers[0]], [-2, 3, numbers[1]]]
    assert "is headed as a summary" in failure("EV", UP_DOWN, payoffs)[1]


@pytest.mark.parametrize(
    "header", ["All projects", "Joint venture", "Best", "Product A", "Low price", "P50", "3M", "None"]
)
def test_a_name_that_only_starts_like_a_summary_is_an_action(header):
    assert len(sheet("EV", UP_DOWN, [["Stock", "Bond", header], [10, 3, 8], [-2, 3, 7]])) == 3


@pytest.mark.parametrize(
    "headers",
    [
        ["Low", "High"],
        ["High", "Low"],
        ["From", "To"],
        ["10th percentile", "90th percentile"],
        ["lower_bound", "UpperBound"],
        ["LCL", "UCL"],
        ["Estimate", "Lower bound"],
        ["Lower 95%", "Upper 95%"],
        ["Worst case", "Best case"],
        ["P10", "P50", "P90"],
        ["P-10", "P-50", "P-90"],
        ["10th", "50th", "90th"],
        ["Downside", "Base", "Upside"],
        ["Low ($k)", "Likely ($k)", "High ($k)"],
    ],
)
@pytest.mark.parametrize("name", ["EV", "UPDATE"])
def test_ends_of_one_estimate_are_refused_whatever_their_numbers(name, headers):
    table = [headers, [0.5, 0.1, 0.3][: len(headers)], [0.1, 0.6, 0.4][: len(headers)]]
    for layout in (table, [["Action", "Up", "Down"], *turn(table)]):
        assert "IBAYES_RANGE" in failure(name, UP_DOWN, layout)[1]
    with pytest.raises(ibayes.InputError, match=r"ibayes\.intervals"):
        ibayes.decide([0.2, 0.8], dict(zip(headers, turn(table[1:]), strict=True)))


def test_hypotheses_and_results_may_be_named_like_ends():
    assert sheet("EV", [["Low", "High"], [0.2, 0.8]], [["Low", "High"], [10, -2]]) == STOCK[:1]
    table = sheet("PREVIEW", UP_DOWN, [["Low", "High"], [0.1, 0.9], [0.4, 0.6]], [[10], [-2]])
    assert [row[:2] for row in table[1:]] == near([["Low", 0.34], ["High", 0.66]])


def test_the_two_columns_of_a_worked_out_interval_are_refused():
    ends, one = (
        sheet("SUCCESSION_INTERVAL", [[18], [0]], [[2], [18]], "classical"),
        sheet("SUCCESSION_INTERVAL", 5, 20),
    )
    labelled = [[label, *row] for label, row in zip(["Up", "Down"], ends, strict=True)]
    for name, arguments in [
        ("UPDATE", [UP_DOWN, ends]),
        ("UPDATE", [UP_DOWN, labelled]),
        ("DECIDE", [UP_DOWN, ends]),
        ("EV", [UP_DOWN, one]),
        ("UPDATE", [one]),
        ("UPDATE", [ends]),
    ]:
        assert "IBAYES_RANGE" in failure(name, *arguments)[1]
    assert sheet("EV", [[1 / 3, 2 / 3]], [[3, 6]]) == near([[5, 5]])


def beside(*tables):
    return [[cell for row in rows for cell in row] for rows in zip(*tables, strict=True)]


RATES = sheet("SUCCESSION_INTERVAL", [[18], [2]], [[2], [18]])


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("UPDATE", [[1 - end for end in row] for row in RATES]),
        ("DECIDE", [[-1000 * end for end in row] for row in RATES]),
        ("UPDATE", sheet("SUCCESSION_BOUNDS", [[8], [3]], [[0], [6]])),
        ("DECIDE", sheet("EV", [[1 / 7], [0.5]], [[4, 12], [20, 12]], [[0, 12]], [[20, 12]])),
        ("UPDATE", beside(RATES, RATES[::-1])),
        ("UPDATE", beside([[0.9], [0.3]], RATES)),
        ("UPDATE", beside(RATES, [[0.01], [0.3]])),
        ("DECIDE", beside(sheet("SUCCESSION_RATE", [[3], [5]], [[70], [90]]), [[0], [0]])),
    ],
    ids=["from 1", "as costs", "a short row", "an exact row", "two pairs", "after", "before", "estimates"],
)
def test_a_worked_out_interval_is_refused_however_it_is_passed(name, table):
    assert "IBAYES_RANGE" in failure(name, UP_DOWN, table)[1]
    header = ["A", "B", "C", "D"][: len(table[0])]
    assert not isinstance(sheet(name, UP_DOWN, [header, *table])[0][0], CellError)


@pytest.mark.parametrize(
    "table",
    [
        [[0.8, 0.9], [2 / 7, 0.8]],
        [[1 / 3, 2 / 3], [6 / 7, 2 / 7]],
        [[1 / 3, 2 / 3, 1 / 7], [2 / 7, 3 / 7, 5 / 7]],
    ],
    ids=["a fraction among typed numbers", "columns that cross", "all worked out"],
)
def test_other_long_numbers_are_evidence(table):
    up, down = 0.2 * prod(table[0]), 0.8 * prod(table[1])
    assert sheet("UPDATE", UP_DOWN, table)[1][1] == pytest.approx(up / (up + down))


@pytest.mark.parametrize("own", [["Prior"], ["Probability"], ["Prior: Al", "Prior: Bo"]])
def test_the_priors_own_columns_are_skipped_and_reported(own):
    priors = [["State", *own], ["Up", *[0.2] * len(own)], ["Down", *[0.8] * len(own)]]
    table = [[*row, *more] for row, more in zip(priors, [["Stock", "Bond"], [10, 3], [-2, 3]], strict=True)]
    assert sheet("EV", priors, table) == STOCK
    assert f'payoffs: the column "{own[0]}" is left out' in sheet("CHECK", priors, None, table)[0][0]
    table[1][1] = 0.3
    assert "may be probabilities" in failure("EV", priors, table)[1]


def test_a_column_in_both_tables_is_refused():
    likelihoods = [["Audit"], [0.9], [0.3]]
    payoffs = [["Audit", "Stock", "Bond"], [0.9, 10, 3], [0.3, -2, 3]]
    assert "in both tables" in failure("FLIP", UP_DOWN, likelihoods, payoffs)[1]


def test_ranks_never_pass_for_priors():
    assert "ranks do not say" in failure("UPDATE", [["State", "Rank"], ["A", 0.7], ["B", 0.3]])[1]
    assert "Rank" in sheet("UPDATE", [["State", "Rank (1 = likeliest)"], ["A", 1], ["???", 0]])[0]


@pytest.mark.parametrize(
    ("priors", "payoffs", "words"),
    [
        (UP_DOWN, [[0.2, 10], [0.8, -2]], "equals the priors"),
        (UP_DOWN, [["Prior", "Stock"], [0.7, 10], [0.6, -2]], "may be probabilities"),
        ([[0.2], [0.8]], [["Demand", "Small"], [100, 10], [300, -2]], "may be labels"),
        ([[0.2], [0.8]], [[None, "Small"], [100, 10], [300, -2]], "may be labels"),
        ([[0.2], [0.8]], [["<10", 10], [">10", -2]], "may be labels"),
        ([[0.2], [0.8]], [[None, "Up", "Down"], ["Stock", 10, -2], ["Bond", 3, 3]], 'down, from "Stock", or'),
        ([[0.5], [0.3], [0.2]], [[-70, 50, 200], [0, 0, 0]], "down or across"),
        (UP_DOWN, [["Up", "Down"], [10, -2], [3, 3]], "names of hypotheses"),
        (UP_DOWN, [[4, 12], [20, 12], [0, 12]], "may be a header"),
    ],
)
def test_two_readings_are_refused(priors, payoffs, words):
    cause = failure("EV", priors, payoffs)[1]
    assert words in cause
    assert len(cause) <= 255


def test_the_corner_says_which_way_a_square_table_runs():
    table = [["Up", "Down"], ["Stock", 10, -2], ["Bond", 3, 3]]
    by_action = [["Action", *table[0]], *table[1:]]
    assert sheet("EV", [[0.2], [0.8]], by_action) == STOCK
    assert sheet("EV", [[0.2], [0.8]], turn([["State", *table[0]], *table[1:]])) == STOCK


@pytest.mark.parametrize("states", [["Dry", "Wet", "Icy"], ["Dry", "Wet", "Icy", "Hot"]])
def test_a_prior_that_is_missing_does_not_turn_a_table_against_its_corner(states):
    payoffs = [["State", "Go", "Stop"], *([state, 5, 0] for state in states)]
    assert "row 4: no hypothesis" in failure("EV", [[0.2], [0.3]], payoffs)[1]


def test_another_range_may_show_which_way_a_square_table_runs():
    square = [[None, "Up", "Down"], ["Good", 0.9, 0.3], ["Bad", 0.1, 0.7]]
    payoffs = [[None, "Stock"], ["Up", 10], ["Down", -2]]
    assert sheet("PREVIEW", [[0.2], [0.8]], square, payoffs)[1][:3] == near([["Good", 0.42, 0.42]])[0]


@pytest.mark.parametrize("sizes", [["Small", "Medium", "Large"], [100, 200, 300]])
def test_only_the_corner_tells_which_way_the_same_names_run(sizes):
    priors = [["Orders", "Prior"], *turn([sizes, [0.3, 0.5, 0.2]])]
    by_action = turn([sizes, [500, 200, -100], [500, 1000, 700], [500, 1000, 1500]])
    for corner in (None, "Plant", "Plant \\ Demand"):
        assert '"Action"' in failure("EV", priors, [[corner, *sizes], *by_action])[1]
    right = near([[500, 500], [760, 760], [620, 620]])
    assert sheet("EV", priors, [["Action", *sizes], *by_action]) == right
    for corner in ("State", "Orders"):
        assert sheet("EV", priors, turn([[corner, *sizes], *by_action])) == right


@pytest.mark.parametrize(
    "payoffs",
    [
        [["Payoff table", None, None], ["Option", "Up", "Down"], ["Stock", 10, -2], ["Bond", 3, 3]],
        [[None, "Market", None], ["Option", "Up", "Down"], ["Stock", 10, -2], ["Bond", 3, 3]],
        [["Option", "Up", "Down", "Notes"], ["Stock", 10, -2, "Per share"], ["Bond", 3, 3, None]],
    ],
)
def test_titles_and_notes_are_passed_over_in_a_table_that_runs_across(payoffs):
    assert sheet("EV", UP_DOWN, payoffs) == STOCK
    assert sheet("EV", [["Outlook", None, None], *turn(UP_DOWN)], payoffs) == STOCK


def test_a_title_that_says_costs_needs_a_goal_either_way():
    costs = [["Costs", None, None], ["Option", "Up", "Down"], ["Repair", 10, 2], ["Replace", 3, 3]]
    assert 'Give "min"' in failure("DECIDE", UP_DOWN, costs)[1]


FAULTS = [["Disk", 5], ["Net", 2], ["Power", 1]]
BELIEF = sheet("UPDATE", UP_DOWN, [[0.8], [0.1]])


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("PRIORS", [[["Root cause", 2024], *FAULTS]], "year or date"),
        ("PRIORS", [[["Defect", 45658], *FAULTS]], "year or date"),
        ("PRIORS", [[*FAULTS, ["Total", 9]]], '"Total" may be worked out'),
        ("PRIORS", [[["Hardware", 7], *FAULTS[:2], ["Power", 1], ["Grand Total", 8.5]]], "worked out"),
        ("PRIORS", [[*FAULTS, ["Total", 8], ["Average", 8 / 3]]], '"Average" may be worked out'),
        ("UPDATE", [[["#", "State", "Prior"], [1, "Up", 0.2], [2, "Down", 0.8]]], "on the left"),
        ("UPDATE", [UP_DOWN, [["If up", "If down"], [0.9, 0.05], [0.4, 0.1]]], "names of hypotheses"),
        ("UPDATE", [UP_DOWN, [["P(E|Up)", "P(E|Down)"], [0.9, 0.05], [0.4, 0.1]]], "names of hypotheses"),
        ("UPDATE", [UP_DOWN, [["Likelihood", "Revised probability"], [0.8, 0.5], [0.2, 0.5]]], "a summary"),
        ("UPDATE", [UP_DOWN, [["Likelihood", "P(H and E)"], [0.8, 0.16], [0.2, 0.16]]], "a summary"),
        ("DECIDE", [BELIEF, [["Profit", None], [2025, 2026], [10, 3], [-2, 3]]], "may be a title"),
        ("DECIDE", [BELIEF, [["Probability (%)", "Stock"], [20, 10], [80, -2]]], "may be probabilities"),
        ("DECIDE", [UP_DOWN, [["Stock", "Demand"], [10, 900], [-2, 300]]], "may describe the hypotheses"),
        ("DECIDE", [UP_DOWN, [["A", "B", "Row max"], [10, 3, 10], [-2, 3, 3]]], "worked out from the others"),
        ("DECIDE", [UP_DOWN, [["Repair cost", "Do nothing"], [50, 0], [50, 900]]], 'Give "min"'),
        ("DECIDE", [UP_DOWN, [["Premium", "Uninsured loss ($)"], [50, 0], [50, 900]]], 'Give "min"'),
        ("DECIDE", [UP_DOWN, [["Expand ($m)", "Hold ($k)"], [0.5, 200], [-0.3, 20]]], "different units"),
        ("DECIDE", [UP_DOWN, [["Expand ($'000)", "Hold ($)"], [5, 200], [-3, 20]]], "different units"),
        ("DECIDE", [UP_DOWN, [["Revenue", "Cost"], [900, 400], [100, 400]], "max"], "parts of one payoff"),
        ("DECIDE", [UP_DOWN, [[500], [100]], "-10k"], "another unit"),
        ("CHOOSE", [UP_DOWN, [[500], [100]], "listed", "maximin"], "Its words are"),
        ("SUCCESSION_DECIDE", [18, 2, [["If success", "If failure"], [100, -300], [0, 0]]], "do not fit"),
        ("SUCCESSION_DECIDE", [18, 2, [["Pass", "Fail"], [100, -300], [0, 0]]], "may be results"),
        ("SUCCESSION_BEST", [[[10], [12]], [[90], [88]], [[8, 2]]], "may be a prior"),
    ],
)
def test_tables_from_business_that_would_give_a_wrong_answer_are_refused(name, arguments, words):
    cause = failure(name, *arguments)[1]
    assert words in cause
    assert len(cause) <= 255


@pytest.mark.parametrize(
    "headers",
    [
        ["Cut cost", "Wait"],
        ["Stop loss", "Wait"],
        ["Go ($k)", "Wait ($000s)"],
        ["Bid $5m", "Bid 9k"],
        ["Shirt (S)", "Shirt (M)"],
        ["Raise revenue", "Cut cost"],
    ],
)
def test_names_that_only_mention_costs_or_units_are_actions(headers):
    assert sheet("CHOOSE", UP_DOWN, [headers, [10, 3], [2, 3]]) == [[headers[0]]]


def test_python_refuses_the_priors_own_column_and_a_total_among_counts():
    for title in ("Prior", "Probability", "Outlook"):
        table = pd.DataFrame({title: [0.2, 0.8], "Survey": [0.8, 0.1]}, index=["Up", "Down"])
        for function in (ibayes.update, ibayes.decide):
            with pytest.raises(ibayes.InputError, match="holds the priors"):
                function(table[title], table)
    with pytest.raises(ibayes.InputError, match='"Total" may be worked out'):
        ibayes.priors(dict([*FAULTS, ["Total", 8]]))
    with pytest.raises(ibayes.InputError, match='"Total" may be worked out'):
        ibayes.succession_best({"A": 5, "B": 7, "Total": 12}, {"A": 95, "B": 93, "Total": 188})


def test_a_header_of_numbers_is_read_only_with_the_labels():
    priors = [["Demand", "Prior"], ["Low", 0.6], ["High", 0.3], ["???", 0.1]]
    payoffs = [["Demand", 100, 200], ["Low", 50, 0], ["High", 50, 80], ["???", None, None]]
    table = sheet("DECIDE", priors, payoffs, 0, 50)
    assert [row[:3] for row in table[1:]] == near([[100, 45, 50], [200, 24, 29]])
    for height in (3, 4):
        assert "header of numbers" in failure("DECIDE", priors, [row[1:] for row in payoffs[:height]])[1]


def test_case_is_ignored_only_where_one_name_fits():
    priors = [["AA", 0.25], ["Aa", 0.5], ["B", 0.25]]
    assert sheet("EV", priors, [["b", 0], ["Aa", 4], ["AA", 8]]) == near([[4, 4]])
    assert '"aa" is not a hypothesis' in failure("EV", priors, [["b", 0], ["aa", 4], ["AA", 8]])[1]


@pytest.mark.parametrize(
    "payoffs",
    [
        [["Cost of repair", "Cost of replace"], [400, 1200], [2000, 2200]],
        [["repair_cost", "OwnCost"], [400, 1200], [2000, 2200]],
        [["Costs ($)", None, None], [None, "Repair", "Replace"], ["Up", 400, 1200], ["Down", 2000, 2200]],
    ],
)
def test_costs_need_a_goal(payoffs):
    for name, arguments in {
        "DECIDE": [payoffs],
        "VOI": [None, payoffs],
        "TOLERANCE": [payoffs, 0, 9],
    }.items():
        assert 'Give "min"' in failure(name, UP_DOWN, *arguments)[1]
    assert sheet("EV", UP_DOWN, payoffs) == near([[1680, 1680], [2000, 2000]])
    assert sheet("DECIDE", UP_DOWN, payoffs, None, None, "Minimise")[1][4] == "Best"
    assert sheet("DECIDE", UP_DOWN, payoffs, None, None, "max")[2][4] == "Best"


def test_the_lo_of_tolerance_is_the_worst_amount_either_way():
    # The named rows cost 15 / 0.95 on average: (20 - 15.79) / (100 - 15.79).
    assert sheet("TOLERANCE", AMY, HOLD, 100, 20, "min") == near([[0.05]])


@pytest.mark.parametrize(
    ("payoffs", "lo", "hi", "words"),
    [
        (HOLD, "listed", 9, "Leave hi blank"),
        ([["Valid", 4], ["Invalid", 20], ["???", 0]], " Listed", None, "it is filled in"),
        ([[4, 1], [20, 1]], [["listed", 0]], None, "every action or for none"),
    ],
)
def test_listed_stands_alone(payoffs, lo, hi, words):
    assert words in failure("EV", AMY, payoffs, lo, hi)[1]


def test_check_names_every_number_that_is_left_out():
    sentences = sheet("CHECK", [*AMY, ["???", None], ["Total", 1]], None, [[4], [20], [0], [24]], 0)
    assert [row[0] for row in sentences] == [
        'range: the row "Total" is left out, as the sum of other rows.',
        'payoffs: the row "Total" is left out, as a total.',
        "lo: it is left out, as payoffs has its own values for ???.",
    ]


RANGES = [["A", "0.2 to 0.4"], ["B", "0.6 to 0.8"], ["???", 0]]


@pytest.mark.parametrize(
    "priors",
    [
        RANGES,
        turn(RANGES),
        [["State", "Prior"], ["A", "20% to 40%"], ["B", "?"], ["Other", 0], ["Total", 1]],
        [["State", "Prior low", "Prior high"], ["A", 0.2, 0.4], ["B", 0.6, 0.8], ["???", 0, 0]],
    ],
)
def test_layouts_of_ranges_of_priors(priors):
    assert sheet("EV", priors, [["A", 10], ["B", 0]]) == near([[2, 4]])


def test_a_row_of_intervals_is_priors_and_not_a_label():
    for priors in ([["0.1 to 0.2", "0.3 to 0.5"]], [["A", "B"], ["0.1 to 0.2", "0.3 to 0.5"]]):
        assert sheet("EV", priors, [[10, 20]], 0, 0) == near([[7, 12]])


@pytest.mark.parametrize(
    "part",
    [
        lambda t: t,
        turn,
        lambda t: t[1:],
        lambda t: [r[1:] for r in t[1:]],
        lambda t: [[r[0], *r[3:]] for r in t],
    ],
)
def test_a_table_of_ranges_survives_pasting(part):
    pasted = part([list(row) for row in sheet("UPDATE", RANGES, [[0.9], [0.3]])])
    assert sheet("EV", pasted, [[7], [0]]) == near([[3, 14 / 3]])


@pytest.mark.parametrize(
    "part", [lambda t: [r[:5] for r in t], lambda t: [r[:6] for r in t], lambda t: t[:3]]
)
def test_part_of_a_table_of_ranges_is_refused(part):
    assert "belief table" in failure("EV", part(sheet("UPDATE", RANGES, [[0.9], [0.3]])), [[7], [0]])[1]


@pytest.mark.parametrize(
    "payoffs",
    [
        [["Stock", "Bond", "Notes"], [10, 3, "Per share"], [-2, 3, None]],
        [["State", "Stock", "Bond"], [None, "$k", "$k"], ["Up", 10, 3], ["Down", -2, 3]],
        [[None, "Actions", None], ["State", "Stock", "Bond"], ["Up", 10, 3], ["Down", -2, 3]],
        [["State", "Stock", "Bond"], ["Up", 10, 3], ["Down", -2, 3], ["Expected value", 0.4, 3]],
        [["Other", "Unknown"], [10, 3], [-2, 3]],
        [["Bid low", "Bid high"], [10, 3], [-2, 3]],
    ],
)
def test_what_people_add_to_a_table_changes_nothing(payoffs):
    assert sheet("EV", UP_DOWN, payoffs) == STOCK


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("DECIDE", [UP_DOWN, [["Drill low", "Drill high"], [10, 20], [-2, 0]]], "ends of an interval"),
        ("UPDATE", [UP_DOWN, [["Min", "Max"], [0.8, 0.9], [0.2, 0.3]]], "ends of an interval"),
        ("UPDATE", [UP_DOWN, [["Low", "High"], [0.8, 0.9], [0.2, 0.3]]], "ends of an interval"),
        ("DECIDE", [UP_DOWN, [["Revenue", "Cost", "Profit"], [10, 3, 7], [5, 3, 2]]], "parts of one payoff"),
        ("DECIDE", [UP_DOWN, [["Test 1", "Hold"], [0.8, -4], [0.3, -20]]], "may be likelihoods"),
        ("DECIDE", [UP_DOWN, [["Undecided", "Hold"], [1, 4], [1, 20]]], "Rename it"),
        (
            "DECIDE",
            [UP_DOWN, [["State", "A", "B"], [None, "$k", "$m"], ["Up", 1, 3], ["Down", 2, 3]]],
            "row 2",
        ),
        ("UPDATE", [[["A", 0.1], ["B", 0.3], [None, 0.4]]], "may be a total"),
        ("DECIDE", [UP_DOWN, [["Low NPV", "High NPV"], [10, 20], [-2, 0]]], "ends of an interval"),
        ("DECIDE", [UP_DOWN, [["A", "B", None], [10, 3, 13], [-2, 3, 1]]], "worked out from the others"),
        ("UPDATE", [[[20, 30], [50, 70]]], "low ends of the priors"),
        ("PRIORS", [[["Disk", "5k"], ["Net", 3]]], "another unit"),
        ("DECIDE", [UP_DOWN, [["A", "B", "Best"], [10, 3, 10], [-2, 3, 3]]], "worked out from the others"),
        (
            "UPDATE",
            [[["State", "Prior: min", "Prior: max"], ["A", 0.1, 0.2], ["B", 0.3, 0.4]]],
            "IBAYES_RANGE",
        ),
        ("PRIORS", [[["Disk", 2], ["Net", 1], ["Disk", 1]]], "listed twice"),
        ("PRIORS", [[["Disk", 0.2], ["Net", 0.8]]], "look like shares"),
        ("PRIORS", [[["Disk", 2], ["Net", 0]], "good-turing"], "Choose laplace"),
    ],
)
def test_what_a_newcomer_may_mean_otherwise_is_refused(name, arguments, words):
    assert words in failure(name, *arguments)[1]


def test_the_payoffs_may_show_that_the_last_likelihood_is_that_of_the_unknown():
    labelled = [["H1", 0.45], ["H2", 0.2], ["???", 0.35]]
    others = [[0.6], [0.6], [0.5]], [[1, 5], [9, 2]], "listed"
    assert sheet("FLIP", [row[1:] for row in labelled], *others) == sheet("FLIP", labelled, *others)


def test_our_own_words_may_be_names():
    assert sheet("EV", [["A", 0.5], ["B", 0.3], ["Rank", 0.2]], [[0], [0], [5]]) == near([[1, 1]])
    table = sheet("UPDATE", UP_DOWN, [["State", "Listed"], ["Up", 0.8], ["Down", 0.2]])
    assert table[1][:3] == near([["Up", 0.5, 0.5]])[0]


def test_ranks_and_words_that_would_be_misread_are_refused():
    assert "on the left" in failure("UPDATE", [["Rank", "Cause"], [1, "A"], [2, "B"], [3, "???"]])[1]
    assert "other way" in failure("UPDATE", [["State", "Rank (1 = least likely)"], ["A", 1], ["???", 2]])[1]
    assert "??? row of the likelihoods" in sheet("CHECK", AMY, [[0.8], [0.2]], "listed")[0][0]


def test_labels_that_all_look_like_totals_are_still_matched():
    assert sheet("EV", [["Total", 0.25], ["All", 0.75]], [["All", 4], ["Total", 8]]) == near([[5, 5]])
