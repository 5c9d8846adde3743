// The list of moments, of which at most one is open.

const READING_LINE = 80; // pixels into the visible timeline, where the stretch that is being read lies
const DOUBLE_CLICK = 280; // milliseconds to wait for a second click

class Timeline {
  // `onToggle` is given the id of the moment that the reader opened, or null. `onScroll` follows only the reader's own.
  constructor({ onToggle, onScroll }) {
    this.box = byId("timeline");
    this.opened = null;
    this.restingAt = scrollY;
    let closing;
    this.box.addEventListener("mousedown", () => clearTimeout(closing));
    this.box.addEventListener("click", (event) => {
      const details = event.target.closest("summary")?.parentNode;
      if (!details) return;
      event.preventDefault();
      // A drag or a double click selects words to copy, and must leave them on the screen.
      const selection = getSelection();
      if (event.detail > 1 || (event.detail && !selection.isCollapsed && selection.containsNode(details, true))) return;
      if (!details.open) onToggle(details.id);
      else if (event.target.matches("q")) closing = setTimeout(() => details.open && onToggle(null), DOUBLE_CLICK);
      else onToggle(null);
    });
    // The browser opens a moment itself to show a match of its search.
    this.box.addEventListener(
      "toggle",
      ({ target }) => target.open && target !== this.opened && onToggle(target.id),
      true,
    );
    addEventListener("scroll", () => {
      if (Math.abs(scrollY - this.restingAt) < 2) return;
      this.restingAt = scrollY;
      onScroll();
    });
  }

  // Pixels at the top of the window that the chart hides, on a narrow screen.
  get covered() {
    return getComputedStyle(byId("overview")).position === "sticky" ? byId("overview").offsetHeight : 0;
  }

  isOnScreen(node) {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > this.covered && top < innerHeight;
  }

  // The number of the stretch that is being read, or null while the page's heading is in sight.
  get stretchInSight() {
    if (document.querySelector("header").getBoundingClientRect().bottom > 0) return null;
    const line = this.covered + READING_LINE;
    const section = [...this.box.querySelectorAll("section")].findLast(
      (node) => node.getBoundingClientRect().top <= line,
    );
    return section ? Number(section.id.slice(1)) : null;
  }

  open(moment, tools) {
    const details = moment ? byId(moment.id) : null;
    if (this.opened && this.opened !== details) this.holdStill(() => (this.opened.open = false), details);
    this.opened = details;
    if (!details) return;
    // Filled anew only if it has changed, since the reader may have selected some of it.
    const contents = JSON.stringify({ ...moment, x: 0, rate: 0, size: 0 });
    if (details.contents !== contents) details.replaceChildren(details.firstChild, detailsOf(moment, tools));
    Object.assign(details, { contents, open: true });
  }

  // Makes a change without moving what the reader is looking at: `preferred`, or else the first moment on the screen.
  holdStill(change, preferred = this.opened) {
    const anchor = [preferred, ...this.box.querySelectorAll("details")].find(
      (node) => node?.isConnected && this.isOnScreen(node),
    );
    const before = anchor?.getBoundingClientRect().top;
    change();
    const after = anchor && byId(anchor.id)?.getBoundingClientRect().top;
    if (scrollY && after !== undefined && after !== before) scrollBy(0, after - before);
    this.restingAt = scrollY;
  }

  // `block` is "start" or "nearest". With no node, goes to the top of the page.
  reveal(node, block) {
    this.box.style.setProperty("--covered", `${this.covered}px`);
    if (node) node.scrollIntoView({ block });
    else scrollTo(0, 0);
    this.restingAt = scrollY;
  }
}
