defaults: &defaults
  day: 20
  night: 16
  boost_minutes: 30
rooms:
  lounge: *defaults
  study: *defaults
  nursery:
    day: 21
    night: 18
    boost_minutes: 30
  hall: *defaults
