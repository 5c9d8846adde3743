// The time axis. A position is a count of seconds along the stretches, which lie end to end as panels.

const TICK_STEPS = [10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
const DAY = 86400;
const dayFormat = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

const panelAt = (panels, x) => panels.findLast((panel) => panel.left <= x) ?? panels[0];
const panelsBetween = (panels, min, max) => panels.filter((p) => p.left < max && p.left + p.width > min);

// Seconds since 1970 on the clocks of the display zone.
function wallTime(panel, x) {
  const [, offset] = panel.offsets.findLast(([from]) => from <= x) ?? panel.offsets[0];
  return panel.start + x - panel.left + offset;
}

const dayAt = (panel, x) => dayFormat.format(wallTime(panel, x) * 1000);
const clockAt = (panel, x, length = 5) => new Date(wallTime(panel, x) * 1000).toISOString().substr(11, length);
const rateAt = (panel, x) => panel.rates[Math.min(Math.floor((x - panel.left) / panel.step), panel.rates.length - 1)];

// Each step is drawn level, from its start to its end. A null breaks the line between panels.
function chartPoints(panels) {
  const points = panels.flatMap(({ left, width, step, rates }) => [
    ...rates.map((rate, i) => [left + i * step, rate]),
    [left + width, rates.at(-1)],
    [left + width + 0.01, null],
  ]);
  return [points.map(([x]) => x), points.map(([, rate]) => rate)];
}

// A map from position to label: round clock times, or each panel's date when many are in view.
function ticks(panels, min, max, room) {
  const least = (max - min) / room;
  const step = TICK_STEPS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
  const visible = panelsBetween(panels, min, max);
  const labels = new Map();
  let last = -Infinity;
  const add = (x, label) => {
    if (x < min || x > max || x - last < least * 0.9) return;
    labels.set(x, label);
    last = x;
  };
  for (const panel of visible) {
    const from = Math.max(panel.left, min);
    if (visible.length > 1) add(panel.left, dayAt(panel, panel.left));
    if (visible.length > 3) continue;
    const first = from + Math.ceil(wallTime(panel, from) / step) * step - wallTime(panel, from);
    for (let x = first; x <= Math.min(panel.left + panel.width, max); x += step) {
      const isDate = step >= DAY || wallTime(panel, x) % DAY === 0;
      add(x, isDate ? dayAt(panel, x) : clockAt(panel, x, step < 60 ? 8 : 5));
    }
  }
  return labels;
}
