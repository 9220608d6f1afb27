"""Label maker 3. Sheets are now given as a grid; ours always have three columns."""
import argparse
import csv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("--rows", type=int, default=8, help="rows on a sheet")
parser.add_argument("--min-jars", type=int, default=0, help="skip batches with fewer jars")
args = parser.parse_args()
names = [r["name"] for r in csv.DictReader(open(args.file)) if int(r["jars"]) >= args.min_jars]
with open("sheet.txt", "w") as sheet:
    print(f"grid 3x{args.rows}", *names, sep="\n", file=sheet)
