// The posts behind a moment or a span: searchable, a page at a time.

const SEARCH_PAUSE = 250; // milliseconds after the last key

class PostsPanel {
  asked = null;

  constructor(workbench) {
    this.workbench = workbench;
    this.dialog = byId("posts");
    const go = (change) => workbench.go(change, { replace: true });
    const close = () => workbench.state.posts && workbench.go({ posts: null, search: "", page: 1 });
    byId("search").oninput = debounced(SEARCH_PAUSE, () => go({ search: byId("search").value.trim(), page: 1 }));
    byId("earlier-posts").onclick = () => go({ page: workbench.state.page - 1 });
    byId("later-posts").onclick = () => go({ page: workbench.state.page + 1 });
    byId("close-posts").onclick = close;
    this.dialog.onclose = () => this.dialog.open || close();
    this.dialog.onclick = ({ target }) => target === this.dialog && close(); // on the backdrop
  }

  async show(state, moment) {
    if (!state.posts) {
      this.asked = null;
      return this.dialog.close();
    }
    const owner = state.posts === "moment" ? moment : null;
    const [since, until] = owner?.window ?? [state.since, state.until];
    const fields = [
      ...questionFields({ ...EMPTY_STATE, since, until, keywords: state.keywords }),
      ["search", state.search],
      ["page", state.page],
    ];
    const asked = JSON.stringify([owner?.id, fields]);
    if (asked === this.asked) return;
    this.asked = asked;
    if (!this.dialog.open) this.open();
    if (byId("search").value.trim() !== state.search) byId("search").value = state.search;
    byId("posts-title").replaceChildren(
      "Posts",
      ...(owner ? [" behind ", element("bdi", {}, `“${owner.title || owner.name}”`)] : []),
    );
    const span = owner ? owner.hours.join(" to ") : this.workbench.spanInWords;
    byId("posts-span").textContent = span + (state.keywords.length ? `, with “${state.keywords.join(", ")}”` : "");
    try {
      const answer = await (await ask("posts", fields)).json();
      if (asked === this.asked) this.fill(answer, state, owner);
    } catch (error) {
      this.asked = null;
      toast(error.message);
    }
  }

  open() {
    byId("post-list").replaceChildren();
    byId("post-count").value = "";
    this.dialog.showModal();
    if (matchMedia("(pointer: fine)").matches) byId("search").focus(); // a phone's keyboard would hide the posts
  }

  fill({ posts, keys, first, total, pages }, { page, search }, owner) {
    const { editor } = this.workbench;
    const neighbour = owner ?? this.workbench.data.moments[0]; // for the posts' language
    const tool = (key) => (owner ? editor.quoteButton(owner, { post: key }) : editor.addButton(key));
    const items = posts.map((post, place) =>
      element("li", {}, highlighted(quote(post, neighbour), search), credit(post, tool(keys[place]))),
    );
    byId("post-list").replaceChildren(...items);
    byId("post-list").scrollTop = 0;
    byId("post-count").value = posts.length
      ? `${number(first)}–${number(first + posts.length - 1)} of ${count(total, "post")}`
      : "No posts";
    byId("earlier-posts").disabled = page <= 1;
    byId("later-posts").disabled = page >= pages;
  }
}

function highlighted(node, search) {
  if (!search) return node;
  const words = search.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = node.textContent.split(new RegExp(`(${words.join("|")})`, "i"));
  node.replaceChildren(...parts.map((part, place) => (place % 2 ? element("mark", {}, part) : part)));
  return node;
}
