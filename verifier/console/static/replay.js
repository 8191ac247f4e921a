// Follows a replay, and reloads the page once other weights are in force or the session has ended.

const WHILE_RUNNING_MS = 1000;
const OTHERWISE_MS = 10000;
const region = document.querySelector("#replay");
const active = () => region.querySelector("[data-active]").dataset.active;
let last;

async function ask() {
  const answer = await fetch("/weights/replay", { redirect: "manual" });
  if (answer.type === "opaqueredirect" || answer.status === 401) return location.assign("/weights");
  if (!answer.ok) return;
  const [before, status] = [active(), await answer.text()];
  if (status !== last) region.innerHTML = last = status;
  if (active() !== before) location.assign("/weights");
}

function askLater() {
  const pause = region.querySelector("[data-running]") ? WHILE_RUNNING_MS : OTHERWISE_MS;
  setTimeout(() => ask().then(askLater, askLater), pause);
}

askLater();
