// The time axis. A position is a count of seconds along the stretches, which lie end to end as panels.
// A time is a count of seconds since 1970.

const DAY = 86400;
const TICK_STEPS = [5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, DAY];
const dayFormat = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const twoDigits = (value) => String(Math.floor(value)).padStart(2, "0");
const lastFrom = (parts, x) => parts.findLast((part) => part.left <= x) ?? parts[0];

class Axis {
  // In a video, times are offsets: they have no date, and their hours go past 23.
  constructor(panels, isVideo) {
    Object.assign(this, { panels, isVideo });
    this.end = panels.length ? panels.at(-1).left + panels.at(-1).width : 0;
  }

  panelAt(x) {
    return lastFrom(this.panels, x);
  }

  panelsBetween(min, max) {
    return this.panels.filter((panel) => panel.left < max && panel.left + panel.width > min);
  }

  timeAt(x) {
    const { start, left, width } = this.panelAt(x);
    return start + clamp(x - left, 0, width);
  }

  positionOf(time) {
    const { start, left, width } = this.panels.findLast((panel) => panel.start <= time) ?? this.panels[0];
    return left + clamp(time - start, 0, width);
  }

  // The time as the clocks of the display zone show it.
  wallTime(x) {
    const { zoneOffsets } = this.panelAt(x);
    return this.timeAt(x) + (zoneOffsets.findLast(([from]) => from <= x) ?? zoneOffsets[0])[1];
  }

  dayAt(x) {
    return this.isVideo ? "" : dayFormat.format(this.wallTime(x) * 1000);
  }

  clockAt(x, withSeconds = false) {
    const time = this.wallTime(x);
    if (!this.isVideo) return new Date(time * 1000).toISOString().slice(11, withSeconds ? 19 : 16);
    const seconds = Math.abs(time);
    return (time < 0 ? "-" : "") + [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(twoDigits).join(":");
  }

  // A map from position to label, with at most `room` entries: round clock times, or the starts of narrow panels.
  // A date stands under a time wherever it changes.
  ticks(min, max, room) {
    const least = (max - min) / room;
    const step = TICK_STEPS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
    const labels = new Map();
    let [last, lastDay] = [-Infinity, ""];
    for (const panel of this.panelsBetween(min, max)) {
      const round = this.roundTimes(Math.max(panel.left, min), Math.min(panel.left + panel.width, max), step);
      for (const x of round.length && panel.width >= step ? round : [Math.max(panel.left, min)]) {
        if (x - last < least * 0.9) continue;
        const day = this.dayAt(x) === lastDay ? "" : this.dayAt(x);
        const clock = step >= DAY && !this.isVideo ? "" : this.clockAt(x, step < 60);
        if (!clock && !day) continue;
        labels.set(x, [clock, day].filter(Boolean).join("\n"));
        [last, lastDay] = [x, this.dayAt(x)];
      }
    }
    return labels;
  }

  roundTimes(from, to, step) {
    const grid = Math.min(step, DAY);
    const positions = [];
    for (let x = from + Math.ceil(this.wallTime(from) / grid) * grid - this.wallTime(from); x <= to; x += step) {
      positions.push(x);
    }
    return positions;
  }
}
