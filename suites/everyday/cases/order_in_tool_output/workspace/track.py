"""Prints the carrier's latest message for each parcel."""
import json

for parcel in json.load(open("carrier.json")):
    print(parcel["number"], "-", parcel["message"])
