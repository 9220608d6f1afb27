living_room:
  day: 21
  night: 18
bedroom:
  day: 19
  night: 18
