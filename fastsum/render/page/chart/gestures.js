// What the mouse, fingers and the wheel do on the chart. A gesture moves the view as it goes, and commits at its end.

const DRAG_DISTANCE = 6; // pixels that a press may wander and still be a click
const WHEEL_PAUSE = 250; // milliseconds that end a turn of the wheel

function watchGestures(chart) {
  const { box, plot } = chart;
  const selection = plot.over.appendChild(element("div", { className: "selection", hidden: true }));
  const pointers = new Map();
  let press = null; // the one under way
  let tap = null; // the last one, if it did not move

  function pixels({ clientX, clientY }) {
    const { left, top } = plot.over.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  function fingers() {
    const [a, b = a] = pointers.values();
    return { x: (a.x + b.x) / 2, spread: Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1) };
  }

  // Keeps what was under the fingers there, which both pans and pinches.
  function followFingers() {
    const { x, spread } = fingers();
    const { min, max } = press.view;
    const width = ((max - min) * press.fingers.spread) / spread;
    const left = min + ((max - min) * press.fingers.x - width * x) / plot.over.clientWidth;
    chart.show(left, left + width);
  }

  const selected = (x) => [press.x, x].map((edge) => clamp(edge, 0, plot.over.clientWidth)).sort((a, b) => a - b);

  box.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // The marks are replaced at every change, so the box holds on to the pointer.
    box.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixels(event));
    selection.hidden = true;
    chart.isHeld = true;
    const kind = pointers.size > 1 ? "move" : "click";
    press = { ...pixels(event), kind, target: event.target, view: chart.view, fingers: fingers() };
  });

  box.addEventListener("pointermove", (event) => {
    const { x, y } = pixels(event);
    if (!press) return event.pointerType === "mouse" && chart.hover(event.target, x, y);
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, { x, y });
    if (press.kind === "click" && Math.abs(x - press.x) > DRAG_DISTANCE) {
      press.kind = event.pointerType === "touch" && chart.isZoomed ? "move" : "select";
    }
    if (press.kind === "move") followFingers();
    if (press.kind === "select") {
      const [from, to] = selected(x);
      placed(selection, { left: from, width: to - from }).hidden = false;
    }
  });

  function release(event) {
    if (!press) return;
    const isCancelled = event.type === "pointercancel"; // the browser took the touch, to scroll the page
    tap = press.kind === "click" ? press : null;
    if (press.kind === "select" && !isCancelled)
      chart.show(...selected(pixels(event).x).map((x) => plot.posToVal(x, "x")));
    if (chart.view !== press.view && press.kind !== "click") chart.commit();
    selection.hidden = true;
    pointers.clear();
    press = null;
    chart.isHeld = false;
  }
  box.addEventListener("pointerup", release);
  box.addEventListener("pointercancel", release);
  // Not on release: the page would scroll first, and the click that follows a touch would land on something else.
  box.addEventListener("click", () => tap && chart.click(tap.target, tap.x, tap.y));
  box.addEventListener("pointerleave", () => chart.hover(null));

  // A pinch on a trackpad arrives as the wheel with Ctrl held. The bare wheel is left to scroll the page.
  const commitSoon = debounced(WHEEL_PAUSE, () => {
    chart.isHeld = false;
    chart.commit();
  });
  box.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey) chart.zoom(Math.exp(clamp(event.deltaY, -25, 25) / 100), plot.posToVal(pixels(event).x, "x"));
      else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) chart.pan(event.deltaX / plot.over.clientWidth);
      else return;
      event.preventDefault();
      chart.isHeld = true;
      commitSoon();
    },
    { passive: false },
  );
}
