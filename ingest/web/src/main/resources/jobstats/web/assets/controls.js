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
