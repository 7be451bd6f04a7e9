// Draws each chart, with figures from the server or, in a report, from the page itself.

const embedded = JSON.parse(document.getElementById("figures")?.textContent ?? "null");
// Plotly's share button would send the figure, coordinates included, to Plotly's cloud.
const config = { responsive: true, displaylogo: false, showSendToCloud: false };

async function loadFigure(section, choice) {
  if (embedded) return structuredClone(embedded[section.id][choice]);
  const response = await fetch(`${section.dataset.url}?choice=${choice}`);
  if (!response.ok || response.redirected) throw new Error(`the server said ${response.status}`);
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
    if (choice !== chosen()) return; // A later choice has overtaken this one.
    plot.style.height = `${figure.layout.height}px`;
    await Plotly.react(plot, figure.data, figure.layout, config);
    complaint.hidden = true;
  } catch (error) {
    Plotly.purge(plot);
    complaint.textContent = `This figure could not be drawn (${error.message}). Reload the page.`;
    complaint.hidden = false;
  }
  plot.ariaBusy = "false";
}

for (const section of document.querySelectorAll(".chart")) {
  section.querySelector("select")?.addEventListener("change", () => draw(section));
  draw(section);
}
