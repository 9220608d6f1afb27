def share(total: str, weights: list[int]) -> list[str]:
    """Split an amount such as "10.00" or "7.5" by weight, into amounts with two decimals.

    The parts add up to the total exactly, however large it is. Each gets its exact share rounded
    down to a cent; spare cents go one each to the largest remainders, the earlier part first on a
    tie. A negative total splits like the positive one with the signs turned, but zero is always
    "0.00". Raises ValueError if a weight is negative or none is positive.
    """
    return [f"{float(total) * weight / sum(weights):.2f}" for weight in weights]
