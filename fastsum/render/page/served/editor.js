// The buttons that edit a timeline. The server makes and saves each edit, and answers with the new view.

const EDIT_NAMES = {
  title: "Set the title",
  drop: "Dropped a moment",
  merge: "Merged two moments",
  add: "Added a moment",
  retitle: "Renamed a moment",
  quote: "Changed a quote",
};

class Editor {
  constructor(workbench) {
    this.workbench = workbench;
    byId("undo").onclick = () => this.undo();
    byId("set-title").onclick = () => this.askTitle("Title of the timeline", workbench.data.title, { action: "title" });
    byId("cancel-naming").onclick = () => byId("naming").close();
    addEventListener("keydown", (event) => {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
      if (isUndo && !event.target.matches("input") && !byId("undo").disabled) this.undo();
    });
  }

  showLastEdit(action) {
    Object.assign(byId("undo"), {
      disabled: !action,
      title: action ? `Undo: ${EDIT_NAMES[action].toLowerCase()}` : "",
    });
  }

  // `after` picks the moment to open from the new view, given the ids of the old one.
  async make(change, after) {
    if (await this.workbench.edit(change, after))
      toast(
        `${EDIT_NAMES[change.action]}. Saved.`,
        button("Undo", () => this.undo()),
      );
  }

  async undo() {
    const undone = EDIT_NAMES[this.workbench.data.lastEdit];
    if (await this.workbench.edit({ action: "undo" })) toast(`Undone: ${undone?.toLowerCase() ?? "the last edit"}.`);
  }

  askTitle(label, value, change, after) {
    byId("naming-label").textContent = label;
    byId("name").value = value;
    byId("naming-form").onsubmit = (event) => {
      event.preventDefault();
      byId("naming").close();
      this.make({ ...change, title: byId("name").value }, after);
    };
    byId("naming").showModal();
    byId("name").select();
  }

  quoteButton(moment, post) {
    return button("Use as the quote", () => this.make({ action: "quote", moment: moment.id, ...post }), {
      className: "small",
    });
  }

  addButton(key) {
    const theNewOne = (moments, oldIds) => moments.find(({ id }) => !oldIds.has(id));
    const add = () => this.askTitle("Title of the new moment", "", { action: "add", post: key }, theNewOne);
    return button("Add as a moment", add, { className: "small" });
  }

  mergeWithNext(moment) {
    const { moments } = this.workbench.data;
    const next = moments[moments.findIndex(({ id }) => id === moment.id) + 1];
    if (next) this.make({ action: "merge", moment: moment.id, other: next.id });
    else toast("This is the last moment, so there is none to merge it with.");
  }

  // These three are the tools that details.js asks for.

  forMoment = (moment) => {
    const { workbench } = this;
    const change = (action) => ({ action, moment: moment.id });
    const keep = {
      className: "keep",
      title: "Show it in every view of this time, also where it is too weak to be found",
    };
    return [
      element(
        "div",
        { className: "actions", role: "group", ariaLabel: "Explore or edit this moment" },
        button("Read its posts", () => workbench.go({ posts: "moment" }), { className: "primary" }),
        button("Zoom in here", () => workbench.zoomTo(moment)),
        button("Rename", () => this.askTitle("Title of the moment", moment.title, change("retitle"))),
        button("Merge with next", () => this.mergeWithNext(moment)),
        button("Keep", () => this.make(change("add")), keep),
        button("Drop", () => this.make(change("drop"))),
      ),
    ];
  };

  forPost = (moment, place) => [this.quoteButton(moment, { place })];

  forKeyword = (word) =>
    element(
      "button",
      { type: "button", title: "Draw it as a curve", onclick: () => this.workbench.draw([word]) },
      element("bdi", {}, word),
    );
}
