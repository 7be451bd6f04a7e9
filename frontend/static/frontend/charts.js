// Draws each chart, with figures from the server or, in a report, from the page itself.

const embedded = JSON.parse(document.getElementById("figures")?.textContent ?? "null");
// Plotly's share button would send the figure, coordinates included, to Plotly's cloud.
const config = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["toImage", "select2d", "lasso2d"],
};

// This runs before Plotly, which is slow to start, so that the first figure is fetched meanwhile.
const plotlyLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

function withChoice(url, choice) {
  const address = new URL(url, location);
  address.searchParams.set("choice", choice);
  return address;
}

async function loadFigure(section, choice) {
  if (embedded) return structuredClone(embedded[section.id][choice]);
  const response = await fetch(withChoice(section.dataset.url, choice));
  if (!response.ok || response.redirected) {
    const refusal = await response.json().catch(() => ({ detail: `The server said ${response.status}.` }));
    throw new Error(refusal.detail);
  }
  const rows = section.querySelector("a.rows");
  if (rows) rows.href = withChoice(rows.href, choice);
  return response.json();
}

async function draw(section) {
  const plot = section.querySelector(".plot");
  const complaint = section.querySelector("[role=alert]");
  const chosen = () => section.querySelector("select")?.value ?? 0;
  const choice = chosen();
  plot.ariaBusy = "true";
  try {
    const figure = await loadFigure(section, choice);
    await plotlyLoaded;
    if (choice !== chosen()) return; // A later choice has overtaken this one.
    plot.style.height = `${figure.layout.height}px`;
    await Plotly.newPlot(plot, figure.data, figure.layout, config);
    await addControls(section, plot);
    complaint.hidden = true;
  } catch (error) {
    await plotlyLoaded;
    Plotly.purge(plot);
    complaint.textContent = `This figure could not be drawn. ${error.message} Reload the page.`;
    complaint.hidden = false;
  }
  plot.ariaBusy = "false";
}

function keepChoiceInAddress(section, select) {
  const kept = new URLSearchParams(location.search).get(section.id);
  if ([...select.options].some((option) => option.value === kept)) select.value = kept;
  select.addEventListener("change", () => {
    const address = new URL(location);
    address.searchParams.set(section.id, select.value);
    if (!embedded) history.replaceState(null, "", address);
    draw(section);
  });
}

// A page has many figures, so each waits until it comes near the window.
const approaching = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      approaching.unobserve(target);
      draw(target);
    }
  },
  { rootMargin: "300px" },
);

for (const [place, section] of document.querySelectorAll(".chart").entries()) {
  const select = section.querySelector("select");
  if (select) keepChoiceInAddress(section, select);
  // A report may be printed without being scrolled through.
  if (embedded || place === 0) draw(section);
  else approaching.observe(section);
}
