// The state of the page, as the end of its address holds it: #s3, #m12, or #since=…&until=…&keyword=…&m12.

const EMPTY_STATE = {
  since: null,
  until: null, // the span on the chart, as times; null for all
  moment: null, // the id of the open one
  keywords: [],
  curves: [],
  limit: null, // the rest of the workbench's question
  posts: null,
  search: "",
  page: 1, // whose posts are open: "moment" or "span"
};
const WHOLE_SPAN = { since: null, until: null };
const spanOf = (panel) => ({ since: panel.start, until: panel.start + panel.width });
const isSpanOf = (state, panel) => state.since === panel.start && state.until === panel.start + panel.width;
const isoTime = (time) => new Date(time * 1000).toISOString().replace(".000", "");

// Whatever makes no sense in it is passed over.
function readAddress(hash, panels) {
  const fields = new URLSearchParams(hash.slice(1));
  const named = (pattern) => [...fields.keys()].find((name) => pattern.test(name)) ?? null;
  const [since, until] = ["since", "until"].map((name) => Date.parse(fields.get(name)) / 1000);
  const panel = panels[named(/^s\d+$/)?.slice(1)];
  const span = since < until ? { since, until } : panel ? spanOf(panel) : WHOLE_SPAN;
  return {
    ...span,
    moment: named(/^m[\d-]+$/),
    keywords: fields.getAll("keyword"),
    curves: fields.getAll("curve").slice(0, MOST_CURVES),
    limit: fields.get("moments"),
    posts: fields.get("posts"),
    search: fields.get("search") ?? "",
    page: Math.max(parseInt(fields.get("page")) || 1, 1),
  };
}

// The fields that say what is summarized and drawn. The workbench sends the same to its server.
function questionFields({ since, until, keywords, curves, limit }) {
  return [
    ...(since === null
      ? []
      : [
          ["since", isoTime(since)],
          ["until", isoTime(until)],
        ]),
    ...keywords.map((word) => ["keyword", word]),
    ...curves.map((word) => ["curve", word]),
    ...(limit ? [["moments", limit]] : []),
  ];
}

function addressOf(state, panels) {
  const stretch = panels.findIndex((panel) => isSpanOf(state, panel));
  const fields = new URLSearchParams(questionFields(stretch < 0 ? state : { ...state, ...WHOLE_SPAN }));
  if (state.posts) fields.set("posts", state.posts);
  if (state.posts && state.search) fields.set("search", state.search);
  if (state.posts && state.page > 1) fields.set("page", state.page);
  const parts = [stretch >= 0 && `s${stretch}`, String(fields).replaceAll("%3A", ":"), state.moment].filter(Boolean);
  return parts.length ? `#${parts.join("&")}` : "";
}

// With `isNewPlace`, Back returns to the address before.
function writeAddress(hash, isNewPlace) {
  if (location.protocol === "about:" || hash === location.hash) return; // a notebook's frame has no address
  history[isNewPlace ? "pushState" : "replaceState"](null, "", hash || location.href.split("#")[0]);
}
