// Room for names above the chart. Pictures get theirs from layout/flags.py, which passes the same tests.
// A name is [stem, width], as shares of the plot's width. Lane 0 is the highest.

const covers = (flag, other) => flag.lane === other.lane && flag.left < other.right && other.left < flag.right;

// Whether the higher one's stem runs through the lower one's name.
function crosses(flag, other) {
  const [upper, lower] = flag.lane < other.lane ? [flag, other] : [other, flag];
  return flag.lane !== other.lane && lower.left <= upper.stem && upper.stem <= lower.right;
}

// The flags with one more for each of `places`, or null if one of those does not fit.
function extended(flags, places, names, lanes, mayCross = false) {
  const more = new Map(flags);
  for (const place of places) {
    const [stem, width] = names[place];
    // Right of the stem or left of it; a name too wide for either lies over it.
    const sides = [stem, stem - width].filter((left) => left >= 0 && left + width <= 1);
    const lefts = sides.length ? sides : [(1 - width) / 2];
    const choices = [...Array(lanes).keys()].flatMap((lane) =>
      lefts.map((left) => ({ stem, lane, left, right: left + width })),
    );
    const others = [...more.values()];
    const flag = choices.find(
      (one) => !others.some((other) => covers(one, other) || (crosses(one, other) && !mayCross)),
    );
    if (!flag) return null;
    more.set(place, flag);
  }
  return more;
}

// Flags for the names that fit, by their place in the list. The first ones get the room.
// As many names as there are lanes always get one, even if a stem must pass behind it.
function placeFlags(names, lanes) {
  const fromMiddle = (place) => Math.abs(names[place][0] - 0.5);
  let flags = new Map();
  for (const place of names.keys()) {
    // Where one more does not fit, all are laid out again as stairs down from the edges.
    const outermostFirst = [...flags.keys(), place].sort((a, b) => fromMiddle(b) - fromMiddle(a) || a - b);
    flags =
      extended(flags, [place], names, lanes) ||
      extended(new Map(), outermostFirst, names, lanes) ||
      (place < lanes && extended(flags, [place], names, lanes, true)) ||
      flags;
  }
  return flags;
}
