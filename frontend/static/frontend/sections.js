// Shows one section of a dashboard at a time: the one that holds what the address names.

function showSection() {
  const tabs = document.getElementById("sections");
  if (!tabs) return;
  const named = document.getElementById(location.hash.slice(1) || "section-answer");
  const parts = [...document.querySelectorAll(".part")];
  const home = named && document.querySelectorAll(`.slot[data-for="${CSS.escape(named.id)}"]`)[1];
  const shown = (home ?? named)?.closest(".part") ?? parts.find((it) => !it.hidden);
  for (const part of parts) part.hidden = part !== shown;
  for (const tab of tabs.children) tab.ariaCurrent = tab.hash === `#${shown.id}` ? "page" : null;
  // The figure that answers the question also has a place among its own kind.
  for (const slot of shown.querySelectorAll(".slot:empty")) slot.append(document.getElementById(slot.dataset.for));
  for (const slot of document.querySelectorAll(".slot")) if (!slot.firstElementChild) slot.replaceChildren();
  const selection = document.getElementById("selection");
  if (selection) {
    selection.hidden = !("follows" in shown.dataset);
    selection.action = `#${shown.id}`;
    selection.querySelector("a")?.setAttribute("href", `${location.pathname}#${shown.id}`);
  }
  if (named === shown) scrollTo(0, 0);
  else named?.scrollIntoView();
}

// A link may lead to a field that is folded away.
function unfold() {
  document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
}

addEventListener("hashchange", () => {
  unfold();
  showSection();
});
showSection();
