// Announces new items without moving the page under an editor's hand.

const EVERY_MS = 4000;
const region = document.querySelector("[data-arrivals]");
const title = document.title;

async function ask() {
  const answer = await fetch(region.dataset.arrivals, { redirect: "error" });
  const { count } = answer.ok ? await answer.json() : {};
  if (!count) return;
  const link = region.querySelector("a");
  const news = count === 1 ? "Show 1 new item" : `Show ${count} new items`;
  if (link.textContent !== news) link.textContent = news;
  link.hidden = false;
  document.title = `(${count}) ${title}`;
}

function askLater() {
  // A server that is restarting is asked again like any other.
  setTimeout(() => ask().then(askLater, askLater), EVERY_MS);
}

if (region) askLater();
