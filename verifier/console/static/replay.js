// Follows a running replay.

const EVERY_MS = 1000;
const region = document.querySelector("#replay");

async function ask() {
  const answer = await fetch("/weights/replay", { redirect: "error" });
  if (answer.ok) region.innerHTML = await answer.text();
}

function askLater() {
  if (region.querySelector("[data-running]")) setTimeout(() => ask().then(askLater, askLater), EVERY_MS);
}

askLater();
