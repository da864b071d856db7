// Keeps a page current: while the server asks for it, its parts marked data-live are fetched anew.
const main = document.querySelector("main");

async function refresh() {
  if (!document.hidden) {
    try {
      const answer = await fetch(location.href);
      if (answer.status === 401) return;
      if (answer.ok) swap(new DOMParser().parseFromString(await answer.text(), "text/html"));
    } catch {
      // The server is restarting, or the network is down. The next round tries again.
    }
  }
  schedule();
}

function swap(fresh) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.innerHTML === part.innerHTML) continue;
    // Someone who steers by keyboard keeps their place.
    const stops = () => [...part.querySelectorAll("a, [tabindex]")];
    const focused = stops().indexOf(document.activeElement);
    part.replaceChildren(...next.childNodes);
    stops()[focused]?.focus({ preventScroll: true });
  }
  main.dataset.refresh = fresh.querySelector("main").dataset.refresh;
  document.dispatchEvent(new Event("refreshed"));
}

function schedule() {
  if (main.dataset.refresh > 0) setTimeout(refresh, main.dataset.refresh * 1000);
}

schedule();

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
