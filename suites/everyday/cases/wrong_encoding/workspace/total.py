import csv
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    print(sum(float(row["amount"]) for row in csv.DictReader(file)))
