from datetime import date, timedelta


def due_dates(start: date, months: int, count: int, holidays: set[date]) -> list[date]:
    """The first `count` payment dates: `start`, then one every `months` months."""
    dates, day = [], start
    for _ in range(count):
        if day.weekday() > 4:
            day += timedelta(7 - day.weekday())
        dates.append(day)
        day += timedelta(30 * months)
    return dates
