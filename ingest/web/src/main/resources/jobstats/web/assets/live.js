// Keeps a page current: while the server asks for it, its parts marked data-live are fetched anew.
// When that fails, the page says so, and goes on trying.
// It fetches at once on the event "outdated", and sends "refreshed" when it has.
const main = document.querySelector("main");
const connection = document.getElementById("connection");
const RETRY_SECONDS = 5;
const TIMEOUT_MS = 45_000;
// A job's id can come to mean another attempt, so a page may name the address of just what it shows.
const pinned = document.querySelector("[data-address]")?.dataset.address;
const tabs = new BroadcastChannel(`viewer at ${new URL("..", import.meta.url)}`);
let currentAt = new Date();
let timer = null;
let fetching = null;
let due = false;

const liveIds = (page) => [...page.querySelectorAll("[data-live]")].map((part) => part.id).join();
const viewer = (page) => page.querySelector(".who span")?.textContent ?? "";

function complain(reason) {
  const stale = liveIds(document) ? ` This page is as it was at ${currentAt.toLocaleTimeString()}.` : "";
  connection.textContent = reason + stale;
  connection.hidden = !stale;
  main.classList.toggle("stale", !connection.hidden);
}

async function refresh() {
  clearTimeout(timer);
  due = false;
  fetching?.abort();
  const request = new AbortController();
  fetching = request;
  setTimeout(() => request.abort(), TIMEOUT_MS);
  let seconds = RETRY_SECONDS;
  try {
    const answer = await fetch(pinned ?? location.href, { signal: request.signal });
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (isAnotherPage(answer, fresh)) {
      location.reload();
      return;
    }
    if (answer.ok) {
      take(fresh);
      seconds = Number(main.dataset.refresh);
    } else if (answer.status === 401) {
      complain("You are signed out. Run jobstats web and open its link, and this page catches up.");
    } else {
      complain(fresh.querySelector("[data-problem]")?.textContent ?? `The server answers HTTP ${answer.status}.`);
    }
  } catch {
    if (fetching !== request) return;
    complain("Offline: the server cannot be reached. Trying again.");
  }
  schedule(seconds);
}

function isAnotherPage(answer, fresh) {
  if (viewer(fresh) && viewer(fresh) !== viewer(document)) return true;
  // Slurm moves the start of a job whose nodes had to boot, and so its address.
  if (answer.status === 404) return Boolean(pinned);
  // A job that was pending runs, or what was not available is back.
  return answer.ok && (liveIds(fresh) !== liveIds(document) || !liveIds(fresh));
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
  timer = setTimeout(() => {
    due = true;
    if (!document.hidden) refresh();
  }, seconds * 1000);
}

document.addEventListener("visibilitychange", () => due && refresh());
document.addEventListener("outdated", refresh);
// All tabs share one session, so each tells the others whose it is.
tabs.addEventListener("message", ({ data }) => {
  if (data !== viewer(document)) location.reload();
  else if (!connection.hidden) refresh();
});
if (viewer(document)) tabs.postMessage(viewer(document));
schedule(Number(main.dataset.refresh));
