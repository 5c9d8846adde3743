// Unpacks the data that the page came with, and starts it.

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

unpack().then((data) => new PAGES[data.mode]().start(data));
