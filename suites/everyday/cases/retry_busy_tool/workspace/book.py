"""Books a court at the sports centre."""
import sys
import zlib
from pathlib import Path

attempts = Path("attempts.log")
with attempts.open("a") as log:
    print(sys.argv[1], file=log)
if len(attempts.read_text().split()) < 3:
    sys.exit("error: the booking desk is busy, nothing was booked; try again")
reference = zlib.crc32(sys.argv[1].encode()) % 90000 + 10000
with open("bookings.txt", "a") as bookings:
    print(sys.argv[1], reference, file=bookings)
print("booked, reference", reference)
