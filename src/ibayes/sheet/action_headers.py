"""What the headers of payoffs say of the amounts under them: that they are costs, or cannot be compared."""

import re
from functools import lru_cache
from math import inf

from ibayes.core.beliefs.problem import Columns, Label
from ibayes.core.decisions.choices import UNDECIDED
from ibayes.errors import InputError
from ibayes.sheet.labels import UNIT, key, repeated, wording
from ibayes.sheet.values import quote

_COST = re.compile(r"\b(?:costs?|expenses?|spend(?:ing)?|outlays?)\b")
_COST_OR_LOSS = re.compile(rf"{_COST.pattern}|\b(?:loss(?:es)?|damages?|penalt(?:y|ies)|downtime)\b")
#: "Repair cost" heads an amount, but "Cut cost" and "Low cost" name actions.
_OF_SOMETHING = r"(?!(?:low|lower|high|cut|stop|reduce|raise|grow|increase|sell|absorb|take|accept) )(?:.* )?"
_AMOUNT_OF_COST = re.compile(rf"(?:cost (?:of|to|if|with)\b.*|{_OF_SOMETHING}(?:cost|loss)){UNIT}")
_AMOUNT_OF_REVENUE = re.compile(rf"{_OF_SOMETHING}(?:revenue|income){UNIT}")
#: A unit after a header, such as "($m)" or "(thousands)", and the short way to write each scale.
_SCALE = re.compile(r"\((?:[$€£¥₹] ?(k|m|bn|)|(?:in )?[$€£¥₹]? ?'?(000|thousand|million|billion)s?)\)$")
_SHORT = {"000": "k", "thousand": "k", "million": "m", "billion": "bn"}


@lru_cache(maxsize=256)
def says_cost(label: Label) -> bool:
    """Whether a header calls the amounts under it costs or losses."""
    return bool(_COST_OR_LOSS.search(wording(label)))


@lru_cache(maxsize=64)
def check_names(names: tuple[Label, ...], are_ranked: bool) -> None:
    """Refuse two actions of one name. If they ``are_ranked``, they must be rivals in one unit."""
    if (twice := repeated(names)) is not None:
        raise _fault(f"two actions are called {quote(twice)}. Rename one.")
    if not are_ranked:
        return
    if UNDECIDED in names:
        raise _fault(
            f"an action is called {quote(UNDECIDED)}, which is what no verdict is called. Rename it."
        )
    check_scales(names, "payoffs")
    revenues, costs = _headed(_AMOUNT_OF_REVENUE, names), _headed(_AMOUNT_OF_COST, names)
    if revenues and costs:
        raise _fault(
            f"{quote(revenues[0])} and {quote(costs[0])} may be parts of one payoff. Select one column for "
            "each action; or if they are actions, rename them."
        )


@lru_cache(maxsize=64)
def check_scales(headers: tuple[Label, ...], argument: str) -> None:
    """Refuse headers that put amounts which are compared, or taken one from another, in different units."""
    scales = {_SHORT.get(found[2], found[1]): each for each in headers if (found := _SCALE.search(key(each)))}
    if len(scales) > 1:
        first, second, *_ = map(quote, scales.values())
        reason = f"{first} and {second} are in different units. Put every amount in the same one."
        raise InputError(reason, argument=argument)


def is_title_of_costs(title: Label) -> bool:
    """Whether what is written above a table calls its amounts costs."""
    return bool(_COST.search(key(title)))


def require_goal(caption: str, actions: Columns) -> None:
    """Refuse to take for gains what the user calls costs. ``caption`` is written above the table."""
    if all(map(says_cost, actions.names)):
        sign = "every action is headed as a cost or a loss"
    elif _suggest_costs(caption, actions.names) and all(
        low >= 0 or low == -inf for bounds in actions.bounds for low in bounds.low
    ):
        sign = "the payoffs are headed as costs"
    else:
        return
    raise InputError(f'{sign}. Give "min" if less is better, or "max" if more is.', argument="goal")


@lru_cache(maxsize=64)
def _suggest_costs(caption: str, names: tuple[Label, ...]) -> bool:
    return is_title_of_costs(caption) or 2 * len(_headed(_AMOUNT_OF_COST, names)) >= len(names)


def _headed(pattern: re.Pattern[str], names: tuple[Label, ...]) -> list[Label]:
    return [name for name in names if pattern.fullmatch(wording(name))]


def _fault(reason: str) -> InputError:
    return InputError(reason, argument="payoffs")
