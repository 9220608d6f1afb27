"""Appends the rows of a CSV file to the account book."""
import sys

for number, line in enumerate(open(sys.argv[1]).read().splitlines()[1:], start=2):
    day, what, amount = line.split(",")
    try:
        amount = f"{float(amount):.2f}"
    except ValueError:
        sys.exit(f"line {number}: bad amount {amount!r}")
    with open("accounts.csv", "a") as book:
        print(day, what, amount, sep=",", file=book)
print("imported")
