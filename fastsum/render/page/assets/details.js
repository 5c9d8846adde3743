// What an opened moment shows: who wrote its sentences, why it was picked, and more of its posts.

const number = (value) => value.toLocaleString("en");
const quote = ([text], className = "") => element("q", { dir: "auto", className }, text);
const heading = (text) => element("h3", {}, text);

function credit([, clock, author, url]) {
  const cite = element("cite", {}, ...(author ? [element("bdi", {}, author), " · "] : []), clock);
  if (url) cite.append(" · ", element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, "original"));
  return cite;
}

function burstTable(bursts) {
  const most = Math.max(...bursts.map(([, posts]) => posts));
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = bursts.map(([word, posts, expected]) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * posts) / most}%`;
    return row("td", [element("bdi", {}, word), bar, number(posts), number(expected)]);
  });
  return element("table", {}, row("th", ["Word", "", "Posts", "Expected"]), ...rows);
}

function fillDetails(details, moment) {
  if (details.querySelector(".behind")) return;
  const summary = details.querySelector("summary");
  const quoted = summary.querySelectorAll("q");
  moment.sentences.forEach((post, i) => (quoted[i] ?? summary.appendChild(quote(post, "added"))).after(credit(post)));

  const behind = details.appendChild(element("div", { className: "behind" }));
  if (moment.keywords.length) {
    const words = moment.keywords.map((word) => element("bdi", {}, word));
    behind.append(heading("Keywords"), element("p", { className: "keywords" }, ...words));
  }
  const posts = element("b", {}, `${number(moment.posts)} post${moment.posts === 1 ? "" : "s"}`);
  const strength = element("b", {}, `${moment.strength.toFixed(1)}×`);
  const reason = [posts, ` from ${moment.hours.join(" to ")}, at `, strength, " the threshold for a moment."];
  behind.append(heading("Why it was picked"), element("p", {}, ...reason));
  if (moment.bursts.length) behind.append(heading("Bursting words"), burstTable(moment.bursts));
  if (moment.more.length) behind.append(heading("More posts"), ...moment.more.flatMap((p) => [quote(p), credit(p)]));
}
