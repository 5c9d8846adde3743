// The marks on the chart: a dot for each moment, and a named flag for as many as there is room for.

const PIXELS_A_DOT = 7;
const MOST_NAMES = 50; // that are tried for room
const DOT_REACH = 14; // pixels

class Marks {
  constructor(plot) {
    // The timeline says all this to a screen reader, and the chart's keys step through it.
    this.layer = plot.over.appendChild(element("div", { ariaHidden: "true" }));
    this.plot = plot;
    this.dots = [];
  }

  // `moments` come most important first, since the first ones get the room.
  draw(moments, { chosen, window, lanes, laneHeight, withTimes }) {
    const { plot, layer } = this;
    const width = plot.bbox.width / uPlot.pxRatio;
    const marked = (kind, moment) => element("div", { className: moment === chosen ? `${kind} chosen` : kind, moment });
    this.dots = moments.slice(0, width / PIXELS_A_DOT).map((moment) => {
      const [x, y] = [plot.valToPos(moment.x, "x"), plot.valToPos(moment.rate, "y")];
      const node = placed(marked("dot", moment), { left: x, top: y, width: moment.size, height: moment.size });
      node.title = `${moment.when} ${moment.name}`;
      return { moment, x, y, node };
    });
    const names = this.dots.slice(0, MOST_NAMES).map(({ moment }) => {
      const name = marked("flag", moment);
      name.append(
        ...(withTimes ? [element("time", {}, `${moment.when} `)] : []),
        element("bdi", { dir: moment.nameDirection, ...languageOf(moment) }, moment.name),
      );
      return name;
    });
    layer.replaceChildren(...this.dots.map(({ node }) => node).reverse(), ...names); // the strongest dot lies on top
    const flags = placeFlags(
      names.map((name, place) => [this.dots[place].x / width, name.offsetWidth / width]),
      lanes,
    );
    names.forEach((name, place) => {
      if (!flags.has(place)) return name.remove();
      const { moment, x, y } = this.dots[place];
      const top = (flags.get(place).lane - lanes) * laneHeight;
      placed(name, { left: flags.get(place).left * width, top });
      layer.prepend(placed(marked("stem", moment), { left: x - 0.5, top, height: y - top }));
    });
    if (window) {
      const [from, to] = window.map((x) => clamp(plot.valToPos(x, "x"), 0, width));
      layer.prepend(placed(element("div", { className: "window" }), { left: from, width: to - from }));
    }
  }

  // The moment that a pointer at these pixels means: the one it is on the name of, the nearest dot within reach,
  // or else the nearest in time. A peak comes after its dot, so those whose windows hold the `time` go first.
  meant(target, x, y, time) {
    const flag = target.closest(".flag");
    if (flag || !this.dots.length) return flag?.moment;
    const nearest = (dots, distance) => dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
    const apart = (dot) => Math.hypot(dot.x - x, dot.y - y);
    const closest = nearest(this.dots, apart);
    if (apart(closest) <= DOT_REACH) return closest.moment;
    const holding = this.dots.filter(({ moment: { window } }) => window[0] <= time && time < window[1]);
    return nearest(holding.length ? holding : this.dots, (dot) => Math.abs(dot.x - x)).moment;
  }

  point(moment) {
    for (const node of this.layer.children) node.classList.toggle("pointed", Boolean(moment) && node.moment === moment);
  }
}
