// Ties the chart and the timeline together.

const byId = (id) => document.getElementById(id);

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function start({ panels, moments }) {
  const [overview, menu] = [byId("overview"), byId("stretch")];
  const strongest = Math.max(...moments.map((moment) => moment.strength), 1);
  moments.forEach((moment, place) => {
    const size = `${(4 + 8 * Math.sqrt(Math.max(moment.strength, 0) / strongest)).toFixed(1)}px`;
    Object.assign(moment, { place, size, rate: rateAt(panels[moment.panel], moment.x), details: byId(`m${place}`) });
    moment.details.style.setProperty("--size", size);
    // Also fired when the browser opens a moment itself, as it does to show a match of its search.
    moment.details.ontoggle = () => {
      if (moment.details.open && moment !== chart.chosen) choose(moment, "nearest");
      else if (!moment.details.open && moment === chart.chosen) chart.highlight(null);
    };
  });

  overview.hidden = false;
  const chart = new VolumeChart(byId("chart"), panels, moments, {
    choose: (moment) => choose(moment, "start"),
    onView(visible) {
      if (menu) menu.value = visible.length === 1 ? panels.indexOf(visible[0]) : "";
    },
    onHover(x) {
      const panel = panelAt(panels, x);
      const inside = x !== null && x >= 0 && x <= panel.left + panel.width;
      byId("readout").value = inside ? `${number(rateAt(panel, x))} at ${clockAt(panel, x)}, ${dayAt(panel, x)}` : "";
    },
  });

  function reveal(node, block) {
    // On a narrow screen the chart stays over the top of the timeline.
    const isStacked = getComputedStyle(overview.parentNode).display === "block";
    const covers = isStacked && getComputedStyle(overview).position === "sticky";
    byId("timeline").style.setProperty("--covered", `${covers ? overview.offsetHeight : 0}px`);
    node?.scrollIntoView({ block });
  }

  function choose(moment, block) {
    const { details } = moment;
    const top = details.getBoundingClientRect().top;
    if (chart.chosen) chart.chosen.details.open = false;
    scrollBy(0, details.getBoundingClientRect().top - top); // closing a moment above must not move this one
    fillDetails(details, moment);
    details.open = true;
    chart.highlight(moment);
    reveal(details, block);
    // The address then leads to this moment. A notebook's frame has no address.
    if (location.protocol !== "about:") history.replaceState(null, "", `#${details.id}`);
  }

  function follow(hash) {
    const [, kind, place] = /^#([ms])(\d+)$/.exec(hash) ?? [];
    if (kind === "m" && moments[place]) choose(moments[place], "start");
    if (kind === "s" && panels[place]) {
      chart.showPanel(panels[place]);
      reveal(byId(`s${place}`), "start");
    }
  }

  function step(by) {
    const next = chart.chosen ? moments[chart.chosen.place + by] : moments.find(({ x }) => x >= chart.view.min);
    if (next) choose(next, "start");
  }

  const [zoomIn, zoomOut, showAll] = [() => chart.zoom(0.5), () => chart.zoom(2), () => chart.showAll()];
  byId("zoom-in").onclick = zoomIn;
  byId("zoom-out").onclick = zoomOut;
  byId("zoom-all").onclick = showAll;
  byId("chart").onkeydown = (event) => {
    const move = (by) => () => (event.shiftKey ? chart.pan(by / 4) : step(by));
    const action = { ArrowLeft: move(-1), ArrowRight: move(1), "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: showAll }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  if (menu) {
    menu.append(...panels.map((panel, place) => new Option(panel.name, place)));
    menu.onchange = () => (menu.value ? follow(`#s${menu.value}`) : showAll());
  }
  for (const link of document.querySelectorAll('a[href^="#"]')) {
    link.onclick = (event) => {
      event.preventDefault();
      follow(link.getAttribute("href"));
    };
  }
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      document.documentElement.classList.toggle("printing", name === "beforeprint");
      chart.redraw();
    });
  }
  addEventListener("hashchange", () => follow(location.hash));
  queueMicrotask(() => follow(location.hash)); // uPlot sets its scales in a microtask
}

if (byId("overview")) unpack().then(start);
