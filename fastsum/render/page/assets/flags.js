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

// The highest lane, and a side of the stem, where the flag covers no other and no stem runs through any.
function findRoom(flags, wanted, lanes, right) {
  const { x, width } = wanted;
  const crosses = (flag, stem) => flag.from - 1 < stem && stem < flag.to + 1;
  for (let lane = 0; lane < lanes; lane++) {
    for (const from of [x, x - width]) {
      const flag = { ...wanted, lane, from, to: from + width };
      const clashes = (other) => {
        if (other.lane === lane) return other.from < flag.to + 4 && flag.from < other.to + 4;
        return other.lane < lane ? crosses(flag, other.x) : crosses(other, x);
      };
      if (flag.from >= 0 && flag.to <= right && !flags.some(clashes)) return flag;
    }
  }
  return null;
}

// The flags with one more, or null. Where it does not fit, all are laid out again as stairs down from the edges.
function withFlag(flags, wanted, lanes, right) {
  const flag = findRoom(flags, wanted, lanes, right);
  if (flag) return [...flags, flag];
  const again = [];
  for (const each of [...flags, wanted].sort((a, b) => Math.abs(b.x - right / 2) - Math.abs(a.x - right / 2))) {
    again.push(findRoom(again, each, lanes, right));
    if (!again.at(-1)) return null;
  }
  return again;
}

// `moments` come most important first, since the first ones get the room.
function drawMarks(layer, plot, moments, { chosen, lanes, withClock, choose }) {
  const right = plot.bbox.width / uPlot.pxRatio;
  let flags = [];
  layer.replaceChildren();
  for (const moment of moments.slice(0, right / PIXELS_A_DOT)) {
    const [x, y] = [plot.valToPos(moment.x, "x"), plot.valToPos(moment.rate, "y")];
    const state = moment === chosen ? " chosen" : "";
    const title = `${moment.clock} ${moment.name}`;
    const button = { tabIndex: -1, title, ariaLabel: title, onclick: () => choose(moment) };
    const dot = placed(element("button", { ...button, className: `dot${state}` }), { left: x, top: y });
    dot.style.setProperty("--size", moment.size);
    layer.prepend(dot); // so that a stronger moment lies on top of a weaker one

    const name = element("button", { ...button, className: `flag${state}` }, element("bdi", {}, moment.name));
    if (withClock) name.prepend(element("time", {}, `${moment.clock.slice(0, 5)} `));
    const more = withFlag(flags, { x, y, name, state, width: layer.appendChild(name).offsetWidth }, lanes, right);
    if (more) flags = more;
    else name.remove();
  }
  for (const { x, y, name, state, lane, from } of flags) {
    const top = (lane - lanes) * LANE_HEIGHT;
    placed(name, { left: from, top });
    layer.prepend(placed(element("div", { className: `stem${state}` }), { left: x - 0.5, top, height: y - top }));
  }
  if (moments.includes(chosen)) {
    const [from, to] = chosen.window.map((x) => Math.min(Math.max(plot.valToPos(x, "x"), 0), right));
    layer.prepend(placed(element("div", { className: "window" }), { left: from, width: to - from }));
  }
}
