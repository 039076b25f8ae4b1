import math
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import ibayes
from ibayes import InputError, Interval

AMY = {"Valid": 0.25, "Invalid": 0.70}
FIRST, SECOND = {"Valid": 4 / 5, "Invalid": 2 / 7}, {"Invalid": 0.8, "Valid": 0.2}
HOLD = {"Valid": 4, "Invalid": 20}
CHOICES = {"Hold": HOLD, "Sell": {"Valid": 12, "Invalid": 12, "???": 12}}


@pytest.mark.parametrize(
    "likelihoods",
    [
        [FIRST, SECOND],
        {"first": FIRST, "second": SECOND},
        {"first": [0.8, 2 / 7], "second": [0.2, 0.8]},
        {"a": {"invalid": Fraction(2, 7), "valid": Decimal("0.8")}, "b": ["20%", 0.8]},
        [[0.8, 0.2], [2 / 7, 0.8]],
        np.array([[0.8, 0.2], [2 / 7, 0.8]]),
        pd.DataFrame([[0.8, 0.2], [2 / 7, 0.8]]),
        pd.DataFrame([FIRST, SECOND]).T.iloc[::-1],
        pd.DataFrame({"state": ["Invalid", "???", "Valid"], "a": [2 / 7, None, 0.8], "b": [0.8, None, 0.2]}),
    ],
)
@pytest.mark.parametrize("priors", [AMY, pd.Series(AMY), pd.DataFrame({"h": list(AMY), "p": [0.25, 0.7]})])
def test_every_form_of_table(priors, likelihoods):
    belief = ibayes.update(priors, likelihoods)
    assert belief.low == approx({"Valid": 0.16, "Invalid": 0.64, "???": 0})
    assert ibayes.expected_value(belief, HOLD, lo=0) == (approx(13.44), math.inf)


def test_a_belief_survives_a_frame_and_a_pickle():
    belief = ibayes.update(AMY, [dict.fromkeys(AMY, 1e-200)] * 2 + [FIRST])
    table = belief.to_frame()
    assert list(table.index) == ["Valid", "Invalid", "???"]
    for copy in (table, table.reset_index(), pickle.loads(pickle.dumps(belief))):
        assert ibayes.update(copy, SECOND)["valid"] == (0, approx(0.2))


def test_labels_of_any_type_are_kept():
    belief = ibayes.update(pd.Series([0.5, 0.5]), pd.Series([0.1, 0.3]).sort_values(ascending=False))
    assert belief.high == approx({0: 0.25, 1: 0.75, "???": 0})
    assert ibayes.choose({(1, 2): 0.5, 0.7: 0.5}, {10: [1, 1], 20: [2, 2]}) == 20


def test_intervals():
    assert ibayes.expected_value([0.5, 0.5], [Interval(1, math.inf), "2 to 4"]) == (1.5, math.inf)
    with pytest.raises(InputError, match="Interval"):
        ibayes.update(AMY, {"Valid": (0.2, 0.4), "Invalid": (0.1, 0.3)})


def test_decisions_keep_the_actions_names():
    value = ibayes.expected_value(AMY, CHOICES, lo={"Hold": 0})
    assert value.low.to_dict() == approx({"Hold": 15, "Sell": 12})
    assert ibayes.decide(AMY, CHOICES, 0)["Status"].to_dict() == {"Hold": "Best", "Sell": "Ruled out"}
    assert ibayes.choose(ibayes.update(AMY, FIRST), pd.DataFrame(CHOICES), 0) == "Undecided"
    assert ibayes.breakeven(AMY, HOLD, 12) == approx(-60)
    assert ibayes.tolerance(AMY, CHOICES, 0, 12).to_dict() == approx({"Hold": 0.24, "Sell": 1})


def test_the_other_twins():
    assert ibayes.path(AMY, {"net": FIRST}).loc["net", "??? high"] == approx(1 / 9)
    assert ibayes.priors(pd.Series(list("aaaaabbc")).value_counts())["???"] == approx((0.2, 0.2))
    test = [0.5, 0.3], {"Good": [0.9, 0.2], "Bad": [0.1, 0.8]}, {"Go": [500, -400], "Stop": [0, 0]}
    assert ibayes.voi(*test, [-600, 0], [500, 0]) == approx((0, 191))
    assert ibayes.preview(*test, [-600, 0], [500, 0])["Cautious"].to_dict() == {"Good": "Go", "Bad": "Stop"}
    assert ibayes.check(AMY, FIRST, HOLD, 0, 100) == []
    assert "total 1.2" in ibayes.check([0.7, 0.5])[0]


@pytest.mark.parametrize(
    "payoffs",
    [{"Valid": 4}, {"Valid": 4, "Invalid": math.nan}, [4], {4, 20}, [4, object()], {}, [], [[4], [20, 1]]],
)
def test_bad_tables_raise(payoffs):
    with pytest.raises(InputError):
        ibayes.expected_value(AMY, payoffs)


def test_every_label_counts_and_none_turns_a_table():
    states = {"Low": 0.7, "High": 0.3}
    assert ibayes.choose(states, {"Low": {"Low": 50, "High": 50}, "High": {"Low": -20, "High": 120}}) == "Low"
    losses = {"None": 0.9, "Partial": 0.08, "Total": 0.02}
    assert ibayes.choose(losses, {"Insure": [-3, -3, -3], "Skip": [0, -10, -200]}) == "Insure"
    assert ibayes.choose(states, {"A": [1, 2], "B": [3, 4], "Total": [4, 6]}) == "Total"
    assert list(ibayes.priors({"Partial": 5, "Total": 8})) == ["Partial", "Total", "???"]
    assert ibayes.update({"AA": 0.25, "Aa": 0.75}).low == {"AA": 0.25, "Aa": 0.75, "???": 0}


@pytest.mark.parametrize(
    ("belief", "payoffs", "words"),
    [
        (
            AMY,
            {"Valid": [4, 12], "Invalid": [20, 12]},
            "payoffs: its columns or outer keys are the hypotheses",
        ),
        (AMY, pd.DataFrame(CHOICES).T, "Transpose it"),
        (AMY, {"Hold": HOLD, "Sell": dict.fromkeys(AMY)}, 'column "Sell": it is blank'),
        ([0.7, 0.25, 0.05], [20, 4], "with 3 named hypotheses"),
        (AMY, pd.Series([4, 20]).sort_values(ascending=False), "out of order"),
        ([0.7, 0.5], [1, 2], "^belief: the priors total 1.2"),
        ({"A": -1, "B": 0.5}, [1, 2], '^belief, row "A"'),
        ({"A": (0.1, 0.2), "B": (0.3, 0.4)}, [1, 2], "^belief: .*Interval"),
        (AMY, {"Cost A": [1, 2], "Cost B": [2, 1]}, "^goal: "),
    ],
)
def test_python_guesses_nothing_and_names_its_own_arguments(belief, payoffs, words):
    with pytest.raises(InputError, match=words):
        ibayes.decide(belief, payoffs)


def test_ranges_of_priors_survive_a_frame():
    belief = ibayes.update({"A": Interval(0.2, 0.4), "B": "0.6 to 0.8", "???": 0}, [0.9, 0.3])
    assert ibayes.expected_value(belief.to_frame(), [7, 0]) == approx((3, 14 / 3))


def test_a_result_for_two_rows_is_never_transposed():
    lots = pd.DataFrame({"m": [0, 2], "n": [0, 0]})
    lots[["lo", "hi"]] = ibayes.succession_bounds(lots.m[::-1], lots.n)
    assert lots[["lo", "hi"]].to_numpy().tolist() == [[0, 1], [0.5, 1]]
    actions = pd.DataFrame(0.0, index=["Hold", "Sell"], columns=["lo", "hi"])
    value = ibayes.expected_value(AMY, CHOICES, 0, 100)
    with pytest.raises(ValueError, match="to_frame"):
        actions.loc[:, ["lo", "hi"]] = value
    assert pickle.loads(pickle.dumps(value)).to_frame().to_numpy().tolist() == [approx([15, 20]), [12, 12]]


def test_counts_come_back_in_the_form_that_they_went_in():
    assert ibayes.succession(np.int64(2), 3) == 3 / 7
    assert ibayes.succession([0, 2], 0).tolist() == [0.5, 0.75]
    assert ibayes.succession(np.array([255], dtype=np.uint8), np.array([255], dtype=np.uint8)).tolist() == [
        0.5
    ]
    assert ibayes.succession({"a": 0, "b": 2}, {"b": 0, "a": 2}) == {"a": 0.25, "b": 0.75}
    hits, misses = pd.Series({"a": 0, "b": 2}), pd.Series({"b": 0, "a": 2})
    assert ibayes.succession(hits, misses).to_dict() == {"a": 0.25, "b": 0.75}
    assert ibayes.succession_bounds(hits, misses).high.to_dict() == {"a": 0.5, "b": 1}
    assert ibayes.succession(hits.to_frame("x"), 0).to_dict() == {"x": {"a": 0.5, "b": 0.75}}
    assert ibayes.succession_interval([], []).low.size == 0


def test_long_columns_with_repeats_equal_one_row_at_a_time():
    # With no failures the quantiles are powers.
    hits = np.random.default_rng(0).integers(0, 60_000, 100_000)
    low, high = ibayes.succession_interval(hits, 0 * hits)
    np.testing.assert_allclose(
        [low, high], [0.025 ** (1 / (hits + 1)), 0.975 ** (1 / (hits + 1))], rtol=1e-12
    )


def test_missing_counts():
    both = ibayes.succession(pd.Series([2, None], dtype="Int64"), pd.Series([0, None]))
    assert both[0] == 0.75
    assert math.isnan(both[1])
    with pytest.raises(InputError, match='At "b": N is nan'):
        ibayes.succession(pd.Series({"a": 1, "b": 1}), pd.Series({"a": 1, "b": None}))


@pytest.mark.parametrize(
    ("hits", "misses", "words"),
    [
        ([1, -2], [1, 1], "At index 1: M is -2"),
        ([1, 2], [1, 2, 3], "do not match"),
        ({"a": 1}, {"b": 1}, "labels differ"),
        ([True], [1], "not a number"),
        (math.inf, 1, "unbounded"),
        (None, 1, "blank"),
    ],
)
def test_bad_counts_raise_a_value_error(hits, misses, words):
    with pytest.raises(ValueError, match=words):
        ibayes.succession(hits, misses)


def test_the_common_calls_load_no_large_library():
    script = (
        "import sys, ibayes; ibayes.succession(2, 3); ibayes.expected_value([.5], [1], 0);"
        "print(*{'numpy', 'pandas', 'scipy', 'formualizer', 'xlwings'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
