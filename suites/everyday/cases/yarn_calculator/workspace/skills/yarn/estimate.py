import sys

METRES_PER_CM2 = {"st": 0.14, "ga": 0.17, "cb": 0.21}
width, length, stitch = sys.argv[1:]
print(round(float(width) * float(length) * METRES_PER_CM2[stitch]))
