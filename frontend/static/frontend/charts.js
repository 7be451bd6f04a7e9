// Draws each chart, with figures from the server or, in a report, from the page itself.

const embedded = JSON.parse(document.getElementById("figures")?.textContent ?? "null");
// Plotly's share button would send the figure, coordinates included, to Plotly's cloud.
const config = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["toImage", "select2d", "lasso2d"],
};
const [NARROWEST, WIDEST] = [240, 4000];

// This runs before Plotly, which is slow to start, so that the first figure is fetched meanwhile.
const plotlyLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

function withQuery(url, query) {
  const address = new URL(url, location);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  return address;
}

const choiceOf = (section) => section.querySelector("select")?.value ?? 0;

async function loadFigure(section, choice, width) {
  if (embedded) return structuredClone(embedded[section.id][choice]);
  const response = await fetch(withQuery(section.dataset.url, { choice, width: Math.min(Math.max(width, NARROWEST), WIDEST) }));
  if (!response.ok || response.redirected) {
    const refusal = await response.json().catch(() => ({ detail: `The server said ${response.status}.` }));
    throw new Error(refusal.detail);
  }
  const rows = section.querySelector("a.rows");
  if (rows) rows.href = withQuery(rows.href, { choice });
  return response.json();
}

async function draw(section) {
  const plot = section.querySelector(".plot");
  const complaint = section.querySelector("[role=alert]");
  const turn = (plot.turn = Symbol());
  plot.laidOutFor = plot.clientWidth || section.closest("main").clientWidth;
  plot.ariaBusy = "true";
  try {
    const figure = await loadFigure(section, choiceOf(section), plot.laidOutFor);
    await plotlyLoaded;
    if (turn !== plot.turn) return; // A later drawing has overtaken this one.
    plot.style.height = `${figure.layout.height}px`;
    await Plotly.newPlot(plot, figure.data, { ...figure.layout, width: plot.clientWidth || plot.laidOutFor }, config);
    await addControls(section, plot);
    section.dispatchEvent(new Event("drawn", { bubbles: true }));
    complaint.hidden = true;
  } catch (error) {
    await plotlyLoaded;
    Plotly.purge(plot);
    complaint.textContent = `This figure could not be drawn. ${error.message} Reload the page.`;
    complaint.hidden = false;
  }
  if (turn === plot.turn) plot.ariaBusy = "false";
}

function keepChoiceInAddress(section, select) {
  const kept = new URLSearchParams(location.search).get(section.id);
  if ([...select.options].some((option) => option.value === kept)) select.value = kept;
  select.addEventListener("change", () => {
    if (!embedded) history.replaceState(null, "", withQuery(location, { [section.id]: select.value }));
    draw(section);
  });
}

// A page has many figures, so each waits until it comes into the window.
const approaching = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      approaching.unobserve(target);
      if (!target.querySelector(".plot").turn) draw(target);
    }
  },
  { rootMargin: "200px" },
);

// A little more or less room stretches a figure. For much more, the server lays it out again.
const resizing = new ResizeObserver((entries) => {
  for (const { target: plot } of entries) {
    const width = plot.clientWidth;
    if (!width || !plot.layout || width === plot.layout.width) continue;
    // A 3D view does not shrink with its frame, and would lose its axes.
    const leeway = plot.layout.scene ? 0.04 : 0.2;
    if (!embedded && Math.abs(Math.log(width / plot.laidOutFor)) > leeway) draw(plot.closest(".chart"));
    else Plotly.relayout(plot, { width });
  }
});

for (const section of document.querySelectorAll(".chart")) {
  const select = section.querySelector("select");
  if (select) keepChoiceInAddress(section, select);
  resizing.observe(section.querySelector(".plot"));
  // A report may be printed without being scrolled through.
  if (embedded || (section.offsetParent && section.closest(".answer"))) draw(section);
  else approaching.observe(section);
}
