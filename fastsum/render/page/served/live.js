// The page of a live run. It asks for the whole view each second, so after a lost connection one answer catches it up.

const POLL_SECONDS = 1;
const PATIENCE_SECONDS = 10; // a connection can be lost without ever being closed

class LivePage extends ServedPage {
  unseen = [];

  start(data) {
    super.start(data);
    this.showConnection(data.hasEnded ? "Ended" : "Live");
    this.poll();
  }

  async poll() {
    while (!this.data.hasEnded) {
      await new Promise((resume) => setTimeout(resume, POLL_SECONDS * 1000));
      if (this.chart.isHeld) continue;
      try {
        const response = await ask("view", [["has", this.data.version]], {
          signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000),
        });
        const view = response.status === 204 ? null : await response.json();
        if (view && !this.chart.isHeld) this.catchUp(view);
        this.showConnection(this.data.hasEnded ? "Ended" : "Live");
      } catch {
        this.showConnection("Reconnecting…");
      }
    }
  }

  catchUp(view) {
    const known = new Set(this.data.moments.map(({ id }) => id));
    this.takeIn(view);
    this.show(null);
    const fresh = this.data.moments.map(({ id }) => id).filter((id) => !known.has(id));
    this.unseen = [...this.unseen, ...fresh].filter((id) => byId(id) && !this.timeline.isOnScreen(byId(id)));
    if (!fresh.length || !this.unseen.length) return;
    toast(
      count(this.unseen.length, "new moment"),
      button("Show", () => {
        byId("toast").replaceChildren();
        const moment = this.unseen
          .splice(0)
          .map((id) => this.momentNamed(id))
          .find(Boolean);
        if (moment) this.choose(moment);
      }),
    );
  }

  showConnection(state) {
    const badge = byId("connection");
    if (badge.textContent !== state)
      Object.assign(badge, { textContent: state, className: state === "Live" ? "on" : "" });
  }

  // The stretches of a live run are one event, whose newest posts must stay in view.
  get isSeason() {
    return false;
  }
}

PAGES.live = LivePage;
