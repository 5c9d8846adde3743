// The chart of the volume over time, with the curves of any words beside it.

const NARROWEST_VIEW = 120; // seconds
const MOST_CURVES = 5;
const LOWEST_CURVE = 8; // times lower than the volume
const PHONE_WIDTH = 500;
const MANY_PANELS = 10; // in view, whose lines would run together unless they were thin
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

// uPlot's columns: positions, then each series. Each step is drawn level, and a null breaks the line at a gap.
function chartColumns(volume, curves) {
  const positions = [];
  const series = [volume.map(({ rates }) => rates), ...curves.map(({ rates }) => rates)];
  const columns = series.map(() => []);
  volume.forEach(({ left, width, step, rates }, trace) => {
    const add = (x, place) => {
      positions.push(x);
      series.forEach((traces, i) => columns[i].push(traces[trace][place] ?? null));
    };
    rates.forEach((_, place) => add(left + place * step, place));
    if (volume[trace + 1]?.left <= left + width) return;
    add(left + width, rates.length - 1);
    add(left + width + 0.01, -1);
  });
  return [positions, ...columns, ...Array(MOST_CURVES - curves.length).fill(positions.map(() => null))];
}

class VolumeChart {
  isHeld = false; // while a gesture is under way

  // `onChoose` is given a moment, `onCommit` the view that the reader has moved to, and `onHover` a line of text.
  constructor(box, { onChoose, onCommit, onHover }) {
    Object.assign(this, { box, onChoose, onCommit, onHover });
    Object.assign(this, {
      axis: new Axis([]),
      volume: [],
      curves: [],
      ranked: [],
      chosen: null,
      view: { min: 0, max: 1 },
    });
    this.plot = new uPlot(this.options(), chartColumns([], []), box);
    this.marks = new Marks(this.plot);
    this.hairline = this.plot.over.appendChild(element("div", { className: "hairline", hidden: true }));
    watchGestures(this);
    new ResizeObserver(() => this.redraw()).observe(box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  options() {
    const colour = (name) => () => getComputedStyle(this.box).getPropertyValue(name);
    const axis = { stroke: colour("--soft"), font: `12px ${getComputedStyle(this.box).fontFamily}` };
    const rateAxis = {
      ...axis,
      gap: 4,
      space: 36,
      ticks: { show: false },
      values: (_, rates) => rates.map(compact.format),
    };
    const upTo = (max) => [0, (max || 1) * 1.05];
    // Curves share the volume's scale, unless they would be too low on it to read.
    const wordsRange = ({ series: [, volume] }, _, max) =>
      upTo(max * LOWEST_CURVE > volume.max ? Math.max(max, volume.max) : max);
    const steps = { points: { show: false }, paths: uPlot.paths.stepped({ align: 1 }) };
    const curve = (_, place) => ({ ...steps, scale: "words", stroke: colour(`--curve-${place}`) });
    let labels;
    return {
      ...this.size(),
      legend: { show: false },
      cursor: { show: false },
      select: { show: false },
      padding: [() => this.lanes * this.laneHeight + 6, () => (this.curves.length ? 0 : 20), 0, 0],
      scales: {
        x: { time: false, range: () => [this.view.min, this.view.max] },
        y: { range: (_, min, max) => upTo(max) },
        words: { range: wordsRange },
      },
      series: [
        {},
        { ...steps, stroke: colour("--line"), fill: colour("--area") },
        ...Array.from({ length: MOST_CURVES }, curve),
      ],
      axes: [
        {
          ...axis,
          size: 38,
          gap: 3,
          lineGap: 1.2,
          grid: { show: false },
          ticks: { stroke: colour("--soft"), width: 1, size: 4 },
          splits: (plot, _, min, max) => [...(labels = this.axis.ticks(min, max, plot.width / 72)).keys()],
          values: () => [...labels.values()],
        },
        { ...rateAxis, size: 40, grid: { stroke: colour("--rule"), width: 1 } },
        {
          ...rateAxis,
          scale: "words",
          side: 1,
          grid: { show: false },
          size: () => (this.curves.length ? 40 : 0),
          stroke: () => colour(this.curves.length > 1 ? "--soft" : "--curve-0")(),
          values: (_, rates) => (this.curves.length ? rates.map(compact.format) : []),
        },
      ],
      hooks: { draw: [() => this.mark()] },
    };
  }

  load(axis, volume, curves, moments) {
    Object.assign(this, { axis, volume, curves });
    for (const moment of moments) moment.rate = this.dotRate(moment.x);
    this.ranked = [...moments].sort((a, b) => b.isEdited - a.isEdited || b.strength - a.strength);
    this.plot.batch(() => this.plot.setData(chartColumns(volume, curves)));
    this.redraw();
  }

  // The volume and then each curve, or null where nothing is drawn.
  ratesAt(x) {
    const trace = lastFrom(this.volume, x);
    if (!trace || x < trace.left || x > trace.left + trace.width) return null;
    const place = Math.min(Math.floor((x - trace.left) / trace.step), trace.rates.length - 1);
    return [trace.rates, ...this.curves.map(({ rates }) => rates[this.volume.indexOf(trace)])].map(
      (rates) => rates[place],
    );
  }

  // A moment is timed at its onset, so one late in a step belongs on the peak that the next step shows.
  dotRate(x) {
    const step = lastFrom(this.volume, x)?.step ?? 0;
    return Math.max(...[x, x + step / 2].map((position) => this.ratesAt(position)?.[0] ?? 0));
  }

  size() {
    return { width: this.box.clientWidth || 600, height: this.box.clientHeight || 300 };
  }

  get laneHeight() {
    return parseFloat(getComputedStyle(this.box).getPropertyValue("--lane"));
  }

  get lanes() {
    const { width, height } = this.size();
    const wanted = width < PHONE_WIDTH ? this.ranked.length : Math.ceil(0.75 * this.ranked.length);
    return Math.min(Math.floor((0.44 * height) / this.laneHeight), wanted, 7);
  }

  get isZoomed() {
    return this.view.max - this.view.min < this.axis.end;
  }

  holds(moment) {
    return moment.x >= this.view.min && moment.x <= this.view.max;
  }

  mark() {
    const { chosen, axis, view, lanes, laneHeight } = this;
    const moments = this.ranked.filter((moment) => this.holds(moment));
    const withTimes = this.plot.width > PHONE_WIDTH && axis.panelsBetween(view.min, view.max).length <= 3;
    const window = moments.includes(chosen) && chosen.window.map((time) => axis.positionOf(time));
    const layout = { chosen, window, lanes, laneHeight, withTimes };
    this.marks?.draw(moments, layout);
    // The chosen moment must have a name, but the others make way for it only if it got none.
    if (window && !this.box.querySelector(".flag.chosen")) this.marks.draw([...new Set([chosen, ...moments])], layout);
  }

  // At once rather than on the next frame, which would be too late for a printer.
  redraw() {
    this.plot.batch(() => this.plot.setSize(this.size()));
  }

  show(from, to) {
    const width = Math.min(Math.max(to - from, NARROWEST_VIEW), this.axis.end || 1);
    const min = clamp((from + to - width) / 2, 0, Math.max(this.axis.end - width, 0));
    this.view = { min, max: min + width };
    const isCrowded = this.axis.panelsBetween(min, min + width).length > MANY_PANELS;
    this.plot.series.forEach((series, place) => (series.width = isCrowded ? 0.6 : place > 1 ? 1.75 : 1.1));
    this.plot.batch(() => this.plot.setScale("x", { ...this.view }));
  }

  // Around the given position, or else the chosen moment if it is in view, or else the middle.
  zoom(factor, around = this.chosen?.x) {
    const { min, max } = this.view;
    const x = around >= min && around <= max ? around : (min + max) / 2;
    this.show(x - (x - min) * factor, x + (max - x) * factor);
  }

  pan(share) {
    const { min, max } = this.view;
    this.show(min + (max - min) * share, max + (max - min) * share);
  }

  commit() {
    this.onCommit(this.view);
  }

  meant(target, x, y) {
    return this.marks.meant(target, x, y, this.axis.timeAt(this.plot.posToVal(x, "x")));
  }

  click(target, x, y) {
    const moment = this.meant(target, x, y);
    if (moment) this.onChoose(moment);
  }

  hover(target, pixel, y) {
    const x = target && this.plot.posToVal(pixel, "x");
    const rates = target && x >= this.view.min && x <= this.view.max && this.ratesAt(x);
    this.marks.point(target && this.meant(target, pixel, y));
    placed(this.hairline, { left: pixel ?? 0 }).hidden = !rates;
    if (!rates) return this.onHover("");
    const when = [this.axis.clockAt(x), this.axis.dayAt(x)].filter(Boolean).join(", ");
    const words = this.curves.map(({ word }, place) => ` · \u2068${word}\u2069 ${number(rates[place + 1])}`);
    this.onHover(`${number(rates[0])} at ${when}${words.join("")}`);
  }
}
