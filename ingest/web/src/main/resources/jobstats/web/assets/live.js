// Keeps a page current: while the server asks for it, its parts marked data-live are fetched anew.
// When that fails, the page says so, and goes on trying.
const main = document.querySelector("main");
const connection = document.getElementById("connection");
const RETRY_SECONDS = 5;
const TIMEOUT_MS = 45_000;
let currentAt = new Date();

const liveIds = (page) => [...page.querySelectorAll("[data-live]")].map((part) => part.id).join();

function complain(reason) {
  const stale = liveIds(document) ? ` This page is as it was at ${currentAt.toLocaleTimeString()}.` : "";
  connection.textContent = reason + stale;
  connection.hidden = !stale;
  main.classList.toggle("stale", !connection.hidden);
}

async function refresh() {
  let seconds = RETRY_SECONDS;
  try {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (answer.status === 401) {
      complain("You are signed out. Run jobstats web and open its link, and this page catches up.");
    } else if (!answer.ok) {
      complain(fresh.querySelector("[data-problem]")?.textContent ?? `The server answers HTTP ${answer.status}.`);
    } else if (liveIds(fresh) !== liveIds(document) || !liveIds(fresh)) {
      // A job that was pending runs, or what was not available is back.
      location.reload();
      return;
    } else {
      take(fresh);
      seconds = Number(main.dataset.refresh);
    }
  } catch {
    complain("Offline: the server cannot be reached. Trying again.");
  }
  schedule(seconds);
}

function take(fresh) {
  for (const part of document.querySelectorAll("[data-live]")) patch(part, fresh.getElementById(part.id));
  main.dataset.refresh = fresh.querySelector("main").dataset.refresh;
  main.classList.remove("stale");
  connection.hidden = true;
  currentAt = new Date();
  document.dispatchEvent(new Event("refreshed"));
}

// Only what differs is touched, so that the selection, the keyboard's place and open tables are kept.
function patch(old, next) {
  if (old.nodeName === "DETAILS" && next.nodeName === "DETAILS" && old.id === next.id) next.open = old.open;
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName) {
    old.replaceWith(next);
  } else if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = next.nodeValue;
  } else {
    for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) old.setAttribute(name, value);
    patchChildren(old, [...old.childNodes], [...next.childNodes]);
  }
}

function patchChildren(parent, olds, nexts) {
  let kept = null;
  while (olds.length && nexts.length && olds.at(-1).isEqualNode(nexts.at(-1))) {
    kept = olds.pop();
    nexts.pop();
  }
  for (const old of olds.slice(nexts.length)) old.remove();
  nexts.forEach((next, index) => {
    if (index < olds.length) patch(olds[index], next);
    else parent.insertBefore(next, kept);
  });
}

// A hidden page asks nothing, and catches up as soon as it is seen.
function schedule(seconds) {
  if (!(seconds > 0)) return;
  setTimeout(() => {
    if (document.hidden) document.addEventListener("visibilitychange", refresh, { once: true });
    else refresh();
  }, seconds * 1000);
}

schedule(Number(main.dataset.refresh));
