// The page on an archive: each new span or keyword is a question, which the server summarizes again.

const LIMITS = [10, 30, 100];
const questionOf = (state) => String(new URLSearchParams(questionFields(state)));

class Workbench extends ServedPage {
  answered = ""; // the question whose view is on the page
  requests = Promise.resolve(); // one after another, so that no answer overtakes an edit

  constructor() {
    super();
    this.tools = this.editor = new Editor(this);
    this.postsPanel = new PostsPanel(this);
    byId("question").onsubmit = (event) => {
      event.preventDefault();
      const words = byId("words")
        .value.split(/[,、，،]/)
        .map((word) => word.trim())
        .filter(Boolean);
      byId("words").value = "";
      if (event.submitter === byId("draw")) this.draw(words);
      else this.go({ keywords: words, moment: null }, { scroll: "start" });
    };
    byId("open-posts").onclick = () => this.go({ posts: "span" });
    byId("limit").onchange = ({ target }) =>
      this.go({ limit: target.value === String(this.data.usualLimit) ? null : target.value });
  }

  load(data) {
    super.load(data);
    this.editor.showLastEdit(data.lastEdit);
  }

  // Choosing a moment, or scrolling, asks no new question.
  get isSeason() {
    return false;
  }

  spanFor(moment, { since, until }) {
    return { since, until };
  }

  get printedView() {
    return this.viewOf(this.state);
  }

  get spanInWords() {
    const { min, max } = this.viewOf(this.state);
    return [min, max].map((x) => `${this.axis.dayAt(x)} ${this.axis.clockAt(x)}`.trim()).join(" to ");
  }

  startOfSpan() {
    return null;
  }

  // The moment that the address names may be in a view that has not come yet.
  followAddress() {
    this.state = readAddress(location.hash, this.data.panels);
    this.show("start");
  }

  draw(words) {
    const curves = [...new Set([...this.state.curves, ...words])];
    if (!words.length) toast("Type a word first, to draw how often it was used.");
    if (curves.length > MOST_CURVES) toast(`The chart draws ${MOST_CURVES} words at a time, so the oldest went.`);
    this.go({ curves: curves.slice(-MOST_CURVES) });
  }

  // With enough time on each side for the moment to stand out from.
  zoomTo({ window: [start, end] }) {
    const [from, to] = [start, end].map((time) => this.axis.positionOf(time));
    const { left, width } = this.axis.panelAt(from);
    const margin = Math.max(to - from, Math.min(this.chart.view.max - this.chart.view.min, width) / 10);
    this.chart.show(Math.max(from - margin, left), Math.min(to + margin, left + width));
    this.go({ ...this.spanShowing(this.chart.view), moment: null }, { scroll: "start" });
  }

  inTurn(task) {
    this.requests = this.requests.then(async () => {
      document.body.classList.add("busy");
      try {
        return await task();
      } catch (error) {
        toast(error.message);
        return false;
      } finally {
        document.body.classList.remove("busy");
      }
    });
    return this.requests;
  }

  async show(scroll) {
    this.showQuestion();
    if (questionOf(this.state) !== this.answered) {
      const { min, max } = this.viewOf(this.state);
      this.chart.show(min, max);
      await this.inTurn(() => this.summarize());
      if (questionOf(this.state) !== this.answered) return; // it failed, or a later question is on its way
    }
    if (this.state.moment && !this.moment) return this.go({ moment: null }, { scroll, replace: true });
    super.show(scroll);
    this.postsPanel.show(this.state, this.moment);
  }

  // Asks whatever the question is by its turn, so that a run of quick zooms costs two answers at most.
  async summarize() {
    const question = questionOf(this.state);
    if (question === this.answered) return;
    this.takeIn(await (await ask("view", new URLSearchParams(question))).json());
    this.answered = question;
  }

  // Whether the edit was made. `after` may pick the moment to open then.
  async edit(change, after) {
    const question = this.answered;
    const oldIds = new Set(this.data.moments.map(({ id }) => id));
    const focusedMoment = document.activeElement.closest("#timeline details");
    const place = this.data.moments.indexOf(this.moment);
    const isMade = await this.inTurn(async () => {
      const request = { method: "POST", body: JSON.stringify(change), headers: { "Content-Type": "application/json" } };
      this.takeIn(await (await ask("edit", new URLSearchParams(question), request)).json());
      this.answered = question;
      return true;
    });
    if (!isMade) return false;
    const moment = after?.(this.data.moments, oldIds) ?? this.moment;
    await this.go(
      { moment: moment?.id ?? null, posts: null, search: "", page: 1 },
      { scroll: after ? "start" : null, replace: true },
    );
    // The button that was pressed is gone, so the focus goes to the moment that is in its place.
    const nearby = moment ?? this.data.moments[Math.min(place, this.data.moments.length - 1)];
    if (nearby && (focusedMoment || change.post !== undefined))
      byId(nearby.id).firstChild.focus({ preventScroll: !moment });
    return true;
  }

  showQuestion() {
    const { since, keywords, curves, limit } = this.state;
    const chip = (kind, word, className, change) =>
      element(
        "button",
        {
          type: "button",
          className: `chip ${className}`,
          ariaLabel: `Remove the ${kind} ${word}`,
          onclick: () => this.go(change),
        },
        element("bdi", {}, word),
      );
    const without = (words, word) => words.filter((other) => other !== word);
    byId("chips").replaceChildren(
      ...keywords.map((word) => chip("keyword", word, "keyword", { keywords: without(keywords, word) })),
      ...curves.map((word, place) => chip("curve", word, `curve curve-${place}`, { curves: without(curves, word) })),
    );
    const chosen = limit ?? String(this.data.usualLimit);
    const limits = [...new Set([...LIMITS, this.data.usualLimit, Number(chosen) || LIMITS[0]])].sort((a, b) => a - b);
    byId("limit").replaceChildren(
      ...limits.map((most) => new Option(`Top ${most}`, most)),
      new Option("All moments", "all"),
    );
    byId("limit").value = chosen;
    document.body.classList.toggle("narrowed", since !== null || keywords.length > 0 || limit !== null);
  }
}

PAGES.workbench = Workbench;
