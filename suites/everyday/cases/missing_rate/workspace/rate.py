"""Prints the euros that one unit of a currency buys."""
import sys

RATES = {"GBP": 1.15, "DKK": 0.134, "EUR": 1}
if sys.argv[1] not in RATES:
    sys.exit(f"no rate for {sys.argv[1]!r} (codes are upper case)")
print(RATES[sys.argv[1]])
