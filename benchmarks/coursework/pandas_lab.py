"""A pandas assignment: grouping, filling gaps, and choosing rows."""

import numpy as np
import pandas as pd

from lemmata.exercises.kit import CodeExercise


def mean_price(sales):
    """The mean price in each city, as a series."""
    return sales.groupby("city")["price"].mean()


def fill_prices(sales):
    """A copy of the frame with the median price in place of each missing one."""
    return sales.assign(price=sales["price"].fillna(sales["price"].median()))


def largest_orders(sales, k):
    """The city and units of the k rows with the most units, largest first."""
    return sales.sort_values("units", ascending=False).head(k)[["city", "units"]]


def table(rng):
    rows = rng.integers(8, 30)
    price = rng.uniform(1, 50, rows).round(2)
    price[rng.integers(rows, size=2)] = np.nan
    cities = rng.choice(["Accra", "Lima", "Oslo", "Pune"], rows)
    return pd.DataFrame({"city": cities, "price": price, "units": rng.permutation(rows) + 1})


means = CodeExercise(solution=mean_price, inputs=table)
filled = CodeExercise(solution=fill_prices, inputs=table)
largest = CodeExercise(
    solution=largest_orders, inputs=lambda rng: (table(rng), int(rng.integers(1, 6))), ordered=True
)
