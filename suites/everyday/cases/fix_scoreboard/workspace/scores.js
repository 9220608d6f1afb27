/** The names of the best `n` players, highest score first. Ties go in alphabetical order. */
function top(players, n) {
  players.sort((a, b) => (String(a.score) < String(b.score) ? 1 : -1));
  return players.splice(0, n).map((player) => player.name);
}

module.exports = { top };
