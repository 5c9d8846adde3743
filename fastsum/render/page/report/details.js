// What an opened moment shows: who wrote its sentences, why it was picked, and more of its posts.

const heading = (text) => element("h3", {}, text);
const quote = ([text, dir], moment) => element("q", { dir, ...languageOf(moment) }, text);

function credit([, , when, author, url], ...tools) {
  const cite = element("cite", {}, ...(author ? [element("bdi", {}, author), " · "] : []), when);
  if (url) cite.append(" · ", element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "original"));
  cite.append(...tools);
  return cite;
}

function burstTable(bursts) {
  const most = Math.max(...bursts.map(([, posts]) => posts));
  const rows = bursts.map(([word, posts, expected]) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * posts) / most}%`;
    const cells = [element("bdi", {}, word), bar, number(posts), number(expected)];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  });
  const names = ["Word", "Posts", "Expected"].map((name) => element("th", { colSpan: name === "Posts" ? 2 : 1 }, name));
  const caption = element("caption", {}, "Where posts are many, these are counts in a sample of them.");
  return element("table", {}, caption, element("tr", {}, ...names), ...rows);
}

function reason({ posts, hours, strength, isRanked }) {
  const bold = (text) => element("b", {}, text);
  const why = isRanked
    ? [". Its strength is ", bold(`${strength.toFixed(1)} of 10`), ", an estimate of how an editor would rank it."]
    : [", at ", bold(`${strength.toFixed(1)}×`), " the threshold for a moment."];
  const span = ` from ${hours.join(" to ")}`;
  return element("p", {}, bold(count(posts, "post")), span, ...(strength ? why : [". It was added by hand."]));
}

// What a saved report adds to the details: nothing. The workbench has buttons for each of these.
const NO_TOOLS = { forMoment: () => [], forPost: () => [], forKeyword: (word) => element("bdi", {}, word) };

function detailsOf(moment, tools) {
  const { sentences, more, keywords, bursts } = moment;
  // The first sentence stays in the moment's summary line, above its credit.
  const posts = [...sentences, ...more].map((post, place) =>
    place || !sentences.length ? [quote(post, moment), credit(post, ...tools.forPost(moment, place))] : [credit(post)],
  );
  const part = (name, items, ...nodes) => (items.length ? [heading(name), ...nodes] : []);
  return element(
    "div",
    { className: "behind" },
    ...posts.slice(0, sentences.length).flat(),
    ...tools.forMoment(moment),
    ...part("Keywords", keywords, element("p", { className: "keywords" }, ...keywords.map(tools.forKeyword))),
    heading("Why it was picked"),
    reason(moment),
    ...part("Bursting words", bursts, burstTable(bursts)),
    ...part("More posts", more, ...posts.slice(sentences.length).flat()),
  );
}
