// Announces new items without moving the page under an editor's hand, and keeps its cards true.

const EVERY_MS = 4000;
const region = document.querySelector("[data-arrivals]");
const title = document.title;
let checkedAt;

// What was withdrawn or corrected leaves at once. New stories and ranks wait for a click.
async function renewCards() {
  const answer = await fetch(location.href, { redirect: "error" });
  if (!answer.ok) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const shown = (card) => [...card.querySelectorAll("h2, .said, .hero")].map((part) => part.textContent + part.querySelector("img")?.src).join();
  for (const card of document.querySelectorAll(".front [data-story]")) {
    const fresh = page.querySelector(`.front [data-story="${CSS.escape(card.dataset.story)}"]`);
    if (!fresh) card.remove();
    else if (shown(fresh) !== shown(card)) card.replaceChildren(...fresh.children);
  }
}

async function ask() {
  const answer = await fetch(region.dataset.arrivals, { redirect: "error" });
  const { count, head } = answer.ok ? await answer.json() : {};
  if (head && head !== checkedAt && document.querySelector(".front")) {
    await renewCards();
    checkedAt = head;
  }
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

// On a phone, a row of tabs scrolls sideways.
for (const tab of document.querySelectorAll(".sections [aria-current]")) {
  tab.scrollIntoView({ block: "nearest", inline: "center" });
}
