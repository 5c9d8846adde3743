// What the workbench and the live page share: asking the server, taking in a new view, messages and export.

const TOKEN = new URLSearchParams(location.search).get("token");
const TOAST_SECONDS = 8;

// Throws an Error whose message is fit to show.
async function ask(path, fields, options) {
  const response = await fetch(`${path}?${new URLSearchParams([["token", TOKEN], ...fields])}`, options).catch(() => {
    throw new Error("fastsum does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json();
  throw new Error(`That did not work: ${error}.`);
}

const hideToastSoon = debounced(TOAST_SECONDS * 1000, () => byId("toast").replaceChildren());

function toast(message, ...buttons) {
  // An open dialog lies over the rest of the page, and makes it inert.
  (document.querySelector("dialog[open]") ?? document.querySelector("main")).append(byId("toast"));
  byId("toast").replaceChildren(element("span", {}, message), ...buttons);
  hideToastSoon();
}

// The HTML that each element was made from, before the script added to it.
const sources = new WeakMap();
const keyOf = (node) => (node.matches("section") ? node.id : (sources.get(node) ?? node.outerHTML));

function remember(parent) {
  for (const node of parent.children) {
    if (node.matches("section")) remember(node);
    else sources.set(node, node.outerHTML);
  }
}

// Gives `parent` the children of `fresh`. Those that are unchanged stay in place, with any selection or focus in them.
function patch(parent, fresh) {
  const old = new Map([...parent.children].map((node) => [keyOf(node), node]));
  const wanted = [...fresh.children].map((node) => {
    const kept = old.get(keyOf(node));
    old.delete(keyOf(node));
    if (kept?.matches("section")) patch(kept, node);
    return kept ?? node;
  });
  const staying = new Set(wanted);
  for (const node of [...parent.children]) if (!staying.has(node)) node.remove();
  wanted.forEach(
    (node, place) => parent.children[place] === node || parent.insertBefore(node, parent.children[place] ?? null),
  );
}

class ServedPage extends Report {
  constructor() {
    super();
    remember(byId("timeline"));
    const menu = byId("export");
    menu.onclick = ({ target }) => target.closest("button") && this.download(target.closest("button").value);
    menu.onkeydown = ({ key }) => key === "Escape" && (menu.open = false);
    addEventListener("click", ({ target }) => menu.contains(target) || (menu.open = false));
  }

  // The server made this HTML with the templates of the saved report, which escape every post.
  takeIn({ regions, data }) {
    this.timeline.holdStill(() => {
      for (const [id, innerHTML] of Object.entries(regions)) {
        const { content } = element("template", { innerHTML });
        remember(content);
        patch(byId(id), content);
      }
      document.title = data.title;
      this.load(data);
      this.timeline.open(this.moment, this.tools);
    });
  }

  async download(format) {
    try {
      const fields = [...questionFields(this.state), ["format", format], ["anonymize", byId("anonymize").checked]];
      const response = await ask("export", fields);
      const [, name] = /filename="(.+)"/.exec(response.headers.get("Content-Disposition"));
      const link = element("a", { href: URL.createObjectURL(await response.blob()), download: name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      byId("export").open = false;
      if (response.headers.has("Fastsum-Warning")) toast(response.headers.get("Fastsum-Warning"));
    } catch (error) {
      toast(error.message);
    }
  }
}
