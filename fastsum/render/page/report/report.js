// Ties the address, the chart, its menu and the timeline to one state, so that they always agree.
// Every change goes through `go`, and `show` then brings each of them up to date.

const FEW_PANELS = 3;

class Report {
  tools = NO_TOOLS;
  state = EMPTY_STATE;

  constructor() {
    this.timeline = new Timeline({
      onToggle: (id) => (id ? this.choose(this.momentNamed(id), "nearest") : this.go({ moment: null })),
      onScroll: () => this.followTimeline(),
    });
    this.chart = new VolumeChart(byId("chart"), {
      onChoose: (moment) => this.choose(moment),
      onCommit: (view) => this.moveTo(this.spanShowing(view)),
      onHover: (text) => (byId("readout").value = text),
    });
    this.listen();
  }

  start(data) {
    this.load(data);
    this.followAddress();
  }

  load(data) {
    const { panels, moments, volume, curves } = (this.data = data);
    this.axis = new Axis(panels, data.isVideo);
    const strongest = Math.max(...moments.map((moment) => moment.strength), 1);
    for (const moment of moments) {
      moment.size = Math.round(6 + 7 * Math.sqrt(Math.max(moment.strength, 0) / strongest));
      byId(moment.id).style.setProperty("--size", `${moment.size}px`);
    }
    byId("overview").hidden = !panels.length;
    byId("unit").textContent = data.unit;
    const menu = byId("stretch");
    menu.hidden = panels.length < 2;
    const names = ["All stretches", ...panels.map(({ name }) => name)];
    if (String(names) !== String([...menu.options].map(({ text }) => text))) {
      menu.replaceChildren(...names.map((name, place) => new Option(name, place ? place - 1 : "")));
    }
    this.chart.load(this.axis, volume, curves, moments);
  }

  momentNamed(id) {
    return this.data.moments.find((moment) => moment.id === id) ?? null;
  }

  get moment() {
    return this.momentNamed(this.state.moment);
  }

  // Whether the stretches are separate events, such as matches, which are read one at a time.
  get isSeason() {
    const { panels, isUnbroken } = this.data;
    return panels.length > FEW_PANELS || !isUnbroken;
  }

  viewOf({ since, until }) {
    if (since === null || !this.axis.end) return { min: 0, max: this.axis.end };
    return { min: this.axis.positionOf(since), max: this.axis.positionOf(until) };
  }

  spanShowing({ min, max }) {
    if (min <= 0 && max >= this.axis.end) return WHOLE_SPAN;
    return { since: Math.floor(this.axis.timeAt(min)), until: Math.ceil(this.axis.timeAt(max)) };
  }

  // The span in which to show a moment: the present one if that will do, or else the nearest that does.
  spanFor(moment, { since, until }) {
    const { min, max } = this.viewOf({ since, until });
    const [panel, visible] = [this.axis.panelAt(moment.x), this.axis.panelsBetween(min, max)];
    if (since === null ? this.isSeason : !visible.includes(panel)) return spanOf(panel);
    if (moment.x >= min && moment.x <= max) return { since, until };
    const left = Math.max(Math.min(moment.x - (max - min) / 2, panel.left + panel.width - (max - min)), panel.left);
    return this.spanShowing({ min: left, max: left + max - min });
  }

  // `scroll` says where the timeline goes: to the "start" or the "nearest" edge of what is shown, or nowhere.
  go(change, { scroll = null, replace = false } = {}) {
    const place = (state) => addressOf({ ...state, moment: null }, []);
    const next = { ...this.state, ...change };
    writeAddress(this.addressOf(next), !replace && place(next) !== place(this.state));
    this.state = next;
    return this.show(scroll);
  }

  // In a season, a moment's number alone says which stretch to show.
  addressOf(state) {
    const moment = this.momentNamed(state.moment);
    const isImplied = moment && this.isSeason && isSpanOf(state, this.axis.panelAt(moment.x));
    return addressOf(isImplied ? { ...state, ...WHOLE_SPAN } : state, this.data.panels);
  }

  followAddress() {
    const state = readAddress(location.hash, this.data.panels);
    const moment = this.momentNamed(state.moment);
    this.state = moment ? { ...state, ...this.spanFor(moment, state) } : { ...state, moment: null };
    this.show("start");
  }

  show(scroll) {
    const { min, max } = this.viewOf(this.state);
    this.chart.chosen = this.moment;
    this.chart.show(min, max);
    const visible = this.axis.panelsBetween(min, max);
    byId("stretch").value = visible.length === 1 ? this.data.panels.indexOf(visible[0]) : "";
    byId("gaps").hidden = this.data.isUnbroken || visible.length < 2;
    this.timeline.open(this.moment, this.tools);
    if (scroll) this.timeline.reveal(this.moment ? byId(this.moment.id) : this.startOfSpan(), scroll);
  }

  // Where the timeline reaches what the chart shows: a stretch's heading, or a moment.
  startOfSpan() {
    if (!this.chart.isZoomed) return null;
    const first = this.data.moments.find((moment) => moment.x >= this.chart.view.min) ?? this.data.moments.at(-1);
    const stretch = byId(`s${this.data.panels.findIndex((panel) => isSpanOf(this.state, panel))}`);
    return stretch ?? (first && byId(first.id));
  }

  choose(moment, scroll = "start") {
    this.go({ ...this.spanFor(moment, this.state), moment: moment.id }, { scroll });
  }

  // The open moment stays open only if the chart still shows it, and a link to it would lead to the same view.
  moveTo(span) {
    const { min, max } = this.viewOf(span);
    const stays = this.moment?.x >= min && this.moment.x <= max && !(span.since === null && this.isSeason);
    this.go({ ...span, moment: stays ? this.state.moment : null }, { scroll: stays ? null : "start" });
  }

  followTimeline() {
    if (!this.data || !this.isSeason || (this.moment && this.timeline.isOnScreen(byId(this.moment.id)))) return;
    const panel = this.data.panels[this.timeline.stretchInSight];
    const visible = this.axis.panelsBetween(this.chart.view.min, this.chart.view.max);
    if (panel ? visible.length === 1 && visible[0] === panel : !this.chart.isZoomed) return;
    this.go({ ...(panel ? spanOf(panel) : WHOLE_SPAN), moment: null }, { replace: true });
  }

  step(by) {
    const { moments } = this.data;
    const { min, max } = this.chart.view;
    const entry = by > 0 ? moments.find(({ x }) => x >= min) : moments.findLast(({ x }) => x <= max);
    const next = this.moment ? moments[moments.indexOf(this.moment) + by] : entry;
    if (!next) return;
    this.choose(next);
    byId("spoken").textContent = `${next.when} ${next.name}`;
  }

  // Tab leads from the chart to what it shows, however far down the timeline that is, and Shift Tab straight back.
  leaveChart(event) {
    const moment = this.moment ?? (this.chart.isZoomed && this.data.moments.find((one) => this.chart.holds(one)));
    if (!moment) return;
    event.preventDefault();
    const summary = byId(moment.id).firstChild;
    summary.focus();
    summary.onblur = () => (summary.onkeydown = null);
    summary.onkeydown = (back) => {
      if (back.key !== "Tab" || !back.shiftKey) return;
      back.preventDefault();
      byId("chart").focus({ preventScroll: true });
    };
  }

  // Paper has the whole timeline, so it gets the whole chart.
  get printedView() {
    return { min: 0, max: this.axis.end };
  }

  listen() {
    const { chart } = this;
    const moved = (move) => () => {
      move();
      chart.commit();
    };
    const [zoomIn, zoomOut] = [0.5, 2].map((factor) => moved(() => chart.zoom(factor)));
    const showAll = () => this.moveTo(WHOLE_SPAN);
    byId("zoom-in").onclick = zoomIn;
    byId("zoom-out").onclick = zoomOut;
    byId("zoom-all").onclick = showAll;
    byId("stretch").onchange = ({ target }) =>
      target.value ? this.moveTo(spanOf(this.data.panels[target.value])) : showAll();
    byId("chart").onkeydown = (event) => {
      if (event.key === "Tab" && !event.shiftKey) return this.leaveChart(event);
      const arrow = (by) => (event.shiftKey ? moved(() => chart.pan(by / 4)) : () => this.step(by));
      const action = { ArrowLeft: arrow(-1), ArrowRight: arrow(1), "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: showAll }[
        event.key
      ];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    document.querySelector("main").addEventListener("click", (event) => {
      const link = event.target.closest('a[href^="#"]');
      if (!link) return;
      event.preventDefault();
      const [since, until] = link.dataset.span?.split(" ").map(Number) ?? [];
      if (link.dataset.span) this.moveTo({ since, until });
      else this.choose(this.momentNamed(link.getAttribute("href").slice(1)));
    });
    for (const name of ["beforeprint", "afterprint"]) {
      addEventListener(name, () => {
        const isPrinting = document.documentElement.classList.toggle("printing", name === "beforeprint");
        const { min, max } = isPrinting ? this.printedView : this.viewOf(this.state);
        chart.show(min, max);
        chart.redraw();
      });
    }
    history.scrollRestoration = "manual"; // the address says where the reader was
    addEventListener("popstate", () => this.followAddress());
  }
}

const PAGES = { report: Report }; // by mode; a served page adds its own
