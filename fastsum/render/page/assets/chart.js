// The chart of volume over time, with its zoom.

const NARROWEST_VIEW = 120;

class VolumeChart {
  constructor(box, panels, moments, { choose, onView, onHover }) {
    Object.assign(this, { box, panels, choose, chosen: null });
    this.ranked = [...moments].sort((a, b) => b.strength - a.strength);
    this.end = panels.at(-1).left + panels.at(-1).width;
    this.layer = element("div", {});
    const colour = (name) => () => getComputedStyle(box).getPropertyValue(name);
    const axis = { stroke: colour("--soft"), font: `12px ${getComputedStyle(box).fontFamily}` };
    const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
    let labels;
    const options = {
      ...this.size(),
      legend: { show: false },
      padding: [() => this.lanes() * LANE_HEIGHT + 6, 20, 0, 0],
      cursor: { y: false, points: { show: false }, drag: { dist: 6, setScale: false } },
      scales: { x: { time: false }, y: { range: (_, min, max) => [0, (max || 1) * 1.05] } },
      series: [
        {},
        { stroke: colour("--line"), fill: colour("--area"), width: panels.length > 10 ? 0.75 : 1.25, points: { show: false },
          paths: uPlot.paths.stepped({ align: 1 }) },
      ],
      axes: [
        { ...axis, size: 30, grid: { show: false }, ticks: { stroke: colour("--soft"), width: 1, size: 4 },
          splits: (plot, _, min, max) => [...(labels = ticks(panels, min, max, plot.width / 70)).keys()],
          values: () => [...labels.values()] },
        { ...axis, size: 40, space: 44, ticks: { show: false }, grid: { stroke: colour("--rule"), width: 1 },
          values: (_, rates) => rates.map(compact.format) },
      ],
      hooks: {
        draw: [(plot) => { this.mark(plot); onView(panelsBetween(panels, plot.scales.x.min, plot.scales.x.max)); }],
        setCursor: [(plot) => onHover(plot.cursor.left >= 0 ? plot.posToVal(plot.cursor.left, "x") : null)],
        setSelect: [() => this.showSelection()],
      },
    };
    this.plot = new uPlot(options, chartPoints(panels), box);
    this.plot.over.append(this.layer);
    this.listen();
  }

  size() {
    return { width: this.box.clientWidth, height: this.box.clientHeight };
  }

  lanes() {
    return Math.min(Math.floor(this.box.clientHeight / 68), Math.ceil(this.ranked.length / 2), 7);
  }

  get view() {
    return this.plot.scales.x;
  }

  mark(plot) {
    const { min, max } = plot.scales.x;
    const { chosen, choose } = this;
    const moments = [...new Set([chosen, ...this.ranked])].filter((m) => m && m.x >= min && m.x <= max);
    const withClock = plot.width > 500 && panelsBetween(this.panels, min, max).length <= 3;
    drawMarks(this.layer, plot, moments, { chosen, choose, withClock, lanes: this.lanes() });
  }

  // At once rather than on the next frame, which would be too late for a printer.
  redraw() {
    this.plot.batch(() => this.plot.setSize(this.size()));
  }

  show(from, to) {
    const width = Math.min(Math.max(to - from, NARROWEST_VIEW), this.end);
    const min = Math.min(Math.max((from + to - width) / 2, 0), this.end - width);
    this.plot.batch(() => this.plot.setScale("x", { min, max: min + width }));
  }

  showAll() {
    this.show(0, this.end);
  }

  showPanel({ left, width }) {
    this.show(left, left + width);
  }

  showSelection() {
    const { left, width } = this.plot.select;
    if (!width) return;
    this.plot.setSelect({ width: 0, height: 0 }, false);
    this.show(this.plot.posToVal(left, "x"), this.plot.posToVal(left + width, "x"));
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

  // Highlights a moment, or none, and brings it into view.
  highlight(moment) {
    this.chosen = moment;
    if (moment) {
      const { min, max } = this.view;
      const panel = this.panels[moment.panel];
      const visible = panelsBetween(this.panels, min, max);
      if (visible.length > 3 || !visible.includes(panel)) this.showPanel(panel);
      else if (moment.x < min || moment.x > max) this.pan((moment.x - (min + max) / 2) / (max - min));
    }
    this.mark(this.plot);
  }

  listen() {
    const { over } = this.plot;
    new ResizeObserver(() => this.redraw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    // A pinch on a trackpad arrives as the wheel with Ctrl held. The bare wheel is left to scroll the page.
    over.addEventListener("wheel", (event) => {
      const x = this.plot.posToVal(event.clientX - over.getBoundingClientRect().left, "x");
      if (event.ctrlKey) this.zoom(event.deltaY > 0 ? 1.2 : 1 / 1.2, x);
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / over.clientWidth);
      else return;
      event.preventDefault();
    }, { passive: false });
    over.addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch" && event.isPrimary) this.pan(-event.movementX / over.clientWidth);
    });
    // Pressing a mark must not take the focus, since the marks are replaced at every change.
    this.layer.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.box.focus({ preventScroll: true, focusVisible: false });
    });
  }
}
