// What forms and buttons do besides their defaults.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.method === "post") {
    form.ariaBusy = "true";
  }
});

// A page that comes back from the history, or whose request was stopped, can be sent again.
for (const type of ["pageshow", "change"]) {
  addEventListener(type, () => {
    for (const form of document.forms) form.ariaBusy = "false";
  });
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const lines = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(`${lines.textContent}\n`);
    target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(lines);
    target.textContent = "Press Ctrl-C";
  }
  setTimeout(() => { target.textContent = "Copy"; }, 2000);
});

// Filtering, sorting, grouping and paging load the page anew. The control that did it keeps the
// focus, and its place in the window. A link with a fragment says itself where to go.
const STAYING = ".filters :is(input, select, button), thead a, .tabs a, .pager a";
const nameOf = (control) => control.name || control.rel || control.textContent.trim();

function remember(control) {
  // The list that follows a page's end is read from its top.
  const top = control.closest(".pager.end") ? 16 : control.getBoundingClientRect().top;
  const place = { path: location.pathname, name: nameOf(control), top, paging: Boolean(control.closest(".pager")) };
  sessionStorage.setItem("place", JSON.stringify(place));
}

document.addEventListener("submit", ({ target: form }) => {
  if (!form.matches(".filters")) return;
  remember(form.contains(document.activeElement) ? document.activeElement : form.querySelector("button"));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (link?.matches(STAYING) && link.pathname === location.pathname && !link.hash && !elsewhere) remember(link);
});

function returnTo(place) {
  const shown = [...document.querySelectorAll(STAYING)].filter((control) => control.offsetParent);
  // The first and the last page lack the link that led to them.
  const control = shown.find((one) => nameOf(one) === place.name) ?? (place.paging && document.getElementById("pager"));
  if (!control) return;
  control.focus({ preventScroll: true });
  scrollBy(0, control.getBoundingClientRect().top - place.top);
}

const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place?.path === location.pathname) returnTo(place);
