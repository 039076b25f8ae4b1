"""The count twins keep labels, leave missing rows out, and guess nothing."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ibayes

LOTS = pd.DataFrame({"bad": [4, None, 9, 13], "good": [40, None, 31, 71]}, index=["A", "Empty", "B", "Last"])


def test_pool_matches_by_label_and_counts_every_item():
    found = ibayes.succession_pool(LOTS.bad, LOTS.good[::-1])
    plain = ibayes.succession_pool([4, 9, 13], [40, 31, 71])
    assert found.high.dropna().to_dict() == dict(zip(["A", "B", "Last"], plain.high, strict=True))
    assert np.isnan(found.estimate["Empty"])
    assert list(ibayes.succession_pool({"x": 1, "y": 2}, {"y": 5, "x": 6}).low) == ["x", "y"]


@pytest.mark.parametrize("function", [ibayes.succession_pool, ibayes.succession_fit])
def test_a_group_names_what_is_wrong(function):
    for m, n, cause in [
        (LOTS.bad, LOTS.good.replace(31, -1), 'At "B": N is -1'),
        ([1, 2, 3], [4], "every item"),
        ([1, 2], 5, "two sequences"),
        ([], [], "at least two"),
    ]:
        with pytest.raises(ibayes.InputError, match=cause):
            function(m, n)


def test_one_control_against_many():
    found = ibayes.succession_compare(4, 40, LOTS.bad, LOTS.good)
    assert found.chance["A"] == pytest.approx(0.5)
    assert found.loss_a.isna().tolist() == [False, True, False, False]


def test_spares_are_whole():
    assert repr(ibayes.succession_spares(0, 1, 1)) == "4"


def test_a_prior_for_each_row():
    for prior in (ibayes.Prior((8, 1), (2, 3)), ([8, 1], [2, 3])):
        assert ibayes.succession([2, 0], [0, 0], prior).tolist() == [10 / 12, 1 / 4]


@pytest.mark.parametrize(
    "prior", [[(8, 2), (1, 3)], [[8, 2], [1, 3]], [ibayes.Prior(8, 2)] * 2, [(8, 2)] * 3]
)
def test_a_list_of_pairs_is_not_read_sideways(prior):
    with pytest.raises(ibayes.InputError, match=r"Prior\(a, b\)"):
        ibayes.succession([2] * len(prior), 0, prior)


def drawn(result):
    """Every text on the result's chart."""
    axes = result.plot(ax=Figure().add_subplot())
    labels = [*axes.texts, *axes.get_yticklabels(), *axes.get_xticklabels()]
    return " | ".join([axes.get_title("left"), axes.get_xlabel(), *(label.get_text() for label in labels)])


SHIP_OR_HOLD = {"Ship": [100_000, -900_000], "Hold": [0, 0]}


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        # The ends are 0.025^(1/10) and 0.975^(1/10), rounded outward.
        ("succession_interval", (9, 0), "69.1% to 99.8%"),
        ("succession_interval", (LOTS.bad, LOTS.good), "Last"),
        ("succession_interval", ([9, 1], [0, 1]), "69.1% to 99.8%"),
        ("succession_bounds", (1, 5), "12.5% to 37.5%"),
        ("succession_rate", ({"Pumps": 6, "Fans": 0}, 84_000), "Fans"),
        ("succession_pool", (LOTS.bad, LOTS.good), "Last"),
        ("succession_compare", (0, 1, 1, 0), "83.3%"),
        ("succession_best", ({"Old": 0, "New": 1}, {"Old": 1, "New": 0}), "83.3%"),
        ("succession_fit", ([0, 1, 2], [2, 1, 0]), "True rate"),
        ("succession_decide", (37, 3, SHIP_OR_HOLD), "4,762"),
        ("succession_decide", (37, 3, SHIP_OR_HOLD, 100), "6,596 at 33"),
    ],
)
def test_every_result_draws_itself_even_after_pickling(function, arguments, words):
    result = getattr(ibayes, function)(*arguments)
    assert words in drawn(result)
    assert drawn(pickle.loads(pickle.dumps(result))) == drawn(result)
    if hasattr(result, "to_frame"):
        assert drawn(result.to_frame()) == drawn(result)


def test_a_result_that_draws_itself_is_still_an_interval():
    found = ibayes.succession_bounds(1, 5)
    assert isinstance(found, ibayes.Interval) and repr(found) == "Interval(low=0.125, high=0.375)"


def test_settings_stand_in_any_place():
    assert ibayes.succession_interval(59, 0, "lower", "exact").low == pytest.approx(0.05 ** (1 / 59))
