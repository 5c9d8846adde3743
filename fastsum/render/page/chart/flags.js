// Room for names above the chart. Pictures get theirs from layout/flags.py, which passes the same tests.
// A name is [stem, width], as shares of the plot's width. Lane 0 is the highest.

const ALWAYS_NAMED = 5; // the first names get a flag, given a lane each, even if a stem must pass behind it
const MOST_REARRANGED = 20; // later names take only the room that is left
const TURNING_POINTS = [0.5, 0.25, 0.75, 0, 1];

const covers = (flag, other) => flag.lane === other.lane && flag.left < other.right && other.left < flag.right;

// Whether the higher one's stem runs through the lower one's name.
function crosses(flag, other) {
  const [upper, lower] = flag.lane < other.lane ? [flag, other] : [other, flag];
  return flag.lane !== other.lane && lower.left <= upper.stem && upper.stem <= lower.right;
}

// The flags with one more for each of `places`, or null if one of those does not fit.
// A name tries the right of its stem first, unless the stem is before `leftward`.
function extended(flags, places, names, lanes, { mayCross = false, leftward = 0 } = {}) {
  const more = new Map(flags);
  for (const place of places) {
    const [stem, width] = names[place];
    const sides = stem < leftward ? [stem - width, stem] : [stem, stem - width];
    const fitting = sides.filter((left) => left >= 0 && left + width <= 1);
    const lefts = fitting.length ? fitting : [(1 - width) / 2]; // a name too wide for either side lies over its stem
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

// All laid out again as stairs, which lead down to some point of the plot, or else up to it.
function rearranged(places, names, lanes) {
  for (const sign of [-1, 1]) {
    for (const point of TURNING_POINTS) {
      const rank = (place) => sign * Math.abs(names[place][0] - point);
      const order = [...places].sort((a, b) => rank(a) - rank(b) || a - b);
      const flags = extended(new Map(), order, names, lanes, { leftward: sign * point });
      if (flags) return flags;
    }
  }
  return null;
}

// Flags for the names that fit, by their place in the list. The first ones get the room.
function placeFlags(names, lanes) {
  let flags = new Map();
  for (const place of names.keys()) {
    flags =
      extended(flags, [place], names, lanes) ||
      (place < MOST_REARRANGED && rearranged([...flags.keys(), place], names, lanes)) ||
      (place < ALWAYS_NAMED && extended(flags, [place], names, lanes, { mayCross: true })) ||
      flags;
  }
  return flags;
}
