def pages(items: list, size: int) -> list[list]:
    """Split items into pages of at most `size`. No page is ever empty."""
    count = len(items) // size
    return [items[n * size : (n + 1) * size] for n in range(count)]
