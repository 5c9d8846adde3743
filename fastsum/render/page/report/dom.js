// Small helpers for the page's elements.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
// As an element's properties. With none, it has the language of the page.
const languageOf = (moment) => (moment?.lang ? { lang: moment.lang } : {});

// Strings become text nodes, so nothing that a post holds is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const button = (name, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, name);

function placed(node, sides) {
  for (const [side, pixels] of Object.entries(sides)) node.style[side] = `${pixels}px`;
  return node;
}

// Calls `action` once calls have paused for `delay` milliseconds.
function debounced(delay, action) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay, ...values);
  };
}
