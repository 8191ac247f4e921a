// Keyboard shortcuts, and a guard so that a repeated or late input acts on nothing unread.
// It is no module, because it must be listening before the page is first drawn.

const SETTLING_MS = 600; // longer than a double click
const STALLED_MS = 20_000;
const HANDED_ON = "verifier_inputs";
// A form that must be filled in has been read.
const ONE_CLICK = "form[method=post]:not(:has(input:not([type=hidden]), select, textarea))";

// An input that was meant for the last page may still be on its way.
let isSettled = !document.referrer;
let isUndoing = false;
let leaving = null;
let timer;

const address = () => location.pathname + location.search;
const pairOn = (page) => page.querySelector("[data-pair-page]");

function settle(isDone) {
  isSettled = isDone;
  for (const button of document.querySelectorAll(`${ONE_CLICK} button`)) {
    button.ariaDisabled = isDone ? null : "true";
  }
}

function handOn(news) {
  leaving = { ...leaving, ...news };
  sessionStorage.setItem(HANDED_ON, JSON.stringify(leaving));
}

function stay() {
  leaving = null;
  clearTimeout(timer);
  sessionStorage.removeItem(HANDED_ON);
  document.body.ariaBusy = null;
}

function arrive() {
  const last = JSON.parse(sessionStorage.getItem(HANDED_ON) ?? "{}");
  const pair = pairOn(document);
  stay();
  // An action leaves the page where it was, unless that now shows another pair.
  if (last.page === address() && !pair) scrollTo(0, last.top);
  // Back, Reload and signing in again then come to the same pair.
  if (pair?.dataset.pairPage) history.replaceState(null, "", pair.dataset.pairPage);
  if (!isSettled) {
    settle(false);
    timer = setTimeout(settle, SETTLING_MS, true);
  }
  if (last.wantsUndo) press("u");
}

function press(key) {
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  isUndoing = key === "u";
  if (target?.matches("input")) target.focus();
  else target?.click();
  isUndoing = false;
  return target;
}

// A browser drops keys while it loads a page, so the next pair comes without one.
async function showNextPair(form) {
  const body = new URLSearchParams(new FormData(form));
  const answer = await fetch(form.getAttribute("action"), { method: "POST", body });
  if (!answer.redirected) throw new Error("The browser can show this refusal itself.");
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!pairOn(page)) return location.assign(answer.url);
  document.body.replaceWith(page.body);
  history[answer.url === location.href ? "replaceState" : "pushState"](null, "", answer.url);
  scrollTo(0, 0);
  document.dispatchEvent(new Event("swapped"));
  isSettled = false;
  arrive();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[method=post]")) return;
  if (leaving || (!isSettled && !isUndoing && form.matches(ONE_CLICK))) return event.preventDefault();
  clearTimeout(timer);
  settle(true);
  handOn({ isUndo: form.matches("[action='/undo']"), page: address(), top: scrollY });
  document.body.ariaBusy = "true";
  timer = setTimeout(stay, STALLED_MS);
  if (!pairOn(document)) return;
  event.preventDefault();
  showNextPair(form).catch(() => form.submit());
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (isTyping && event.key === "Escape") event.target.blur();
  // A held key must not judge one pair after another.
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  // An early U is for the action on its way, not for the one before that this page offers.
  if (leaving && key === "u") handOn({ wantsUndo: !leaving.isUndo });
  else if (!leaving && press(key)) event.preventDefault();
});

document.addEventListener("DOMContentLoaded", arrive);
addEventListener("pageshow", (event) => event.persisted && stay());
addEventListener("popstate", () => pairOn(document) && !location.hash && location.reload());
