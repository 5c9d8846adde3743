// The marks on the chart: a dot for each moment, and a named flag for as many as there is room for.

const LANE_HEIGHT = 20;
const PIXELS_A_DOT = 14;

// Strings become text nodes, so nothing that a post holds is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const pixels = (sides) => Object.fromEntries(Object.entries(sides).map(([side, value]) => [side, `${value}px`]));

function placed(node, sides) {
  Object.assign(node.style, pixels(sides));
  return node;
}

// A lane and a side of the stem where the flag covers no other flag, and no stem runs through any.
function findRoom(flags, x, width, lanes, right) {
  const crosses = (flag, stem) => flag.from - 3 < stem && stem < flag.to + 3;
  for (let lane = 0; lane < lanes; lane++) {
    for (const from of [x, x - width]) {
      const flag = { x, lane, from, to: from + width };
      const clashes = (other) => {
        if (other.lane === lane) return other.from < flag.to + 4 && flag.from < other.to + 4;
        return other.lane < lane ? crosses(flag, other.x) : crosses(other, x);
      };
      if (flag.from >= 0 && flag.to <= right && !flags.some(clashes)) return flag;
    }
  }
  return null;
}

// `moments` come most important first, since the first ones get the room.
function drawMarks(layer, plot, moments, { chosen, lanes, withClock, choose }) {
  const right = plot.bbox.width / uPlot.pxRatio;
  const flags = [];
  layer.replaceChildren();
  if (moments[0] && moments[0] === chosen) {
    const [from, to] = chosen.window.map((x) => Math.min(Math.max(plot.valToPos(x, "x"), 0), right));
    layer.append(placed(element("div", { className: "window" }), { left: from, width: to - from }));
  }
  for (const moment of moments.slice(0, right / PIXELS_A_DOT)) {
    const [x, y] = [plot.valToPos(moment.x, "x"), plot.valToPos(moment.rate, "y")];
    const state = moment === chosen ? " chosen" : "";
    const mark = (kind, ...children) => {
      const title = `${moment.clock} ${moment.name}`;
      const onclick = () => choose(moment);
      return element("button", { className: kind + state, tabIndex: -1, title, ariaLabel: title, onclick }, ...children);
    };
    const dot = placed(mark("dot"), { left: x, top: y });
    dot.style.setProperty("--size", moment.size);
    layer.prepend(dot); // so that a stronger moment lies on top of a weaker one

    const clock = withClock ? [element("time", {}, `${moment.clock.slice(0, 5)} `)] : [];
    const name = layer.appendChild(mark("flag", ...clock, element("bdi", {}, moment.name)));
    const flag = findRoom(flags, x, name.offsetWidth, lanes, right);
    if (!flag) {
      name.remove();
      continue;
    }
    flags.push(flag);
    const top = (flag.lane - lanes) * LANE_HEIGHT;
    placed(name, { left: flag.from, top });
    layer.prepend(placed(element("div", { className: `stem${state}` }), { left: x - 0.5, top, height: y - top }));
  }
}
