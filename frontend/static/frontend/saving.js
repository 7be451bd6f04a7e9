// Saves a figure at a journal's width, with its title and what it shows.

// 85 and 180 mm, in pixels.
const [ONE_COLUMN, TWO_COLUMNS] = [321, 680];
const FOR_600_DPI = 600 / 96;

const wrapped = (text, letters) => text.match(new RegExp(`\\S.{0,${Math.floor(letters)}}(?=\\s|$)|\\S+`, "g")) ?? [];

// Panels are laid out again for the width. A map or a 3D view keeps the zoom that a person gave it.
async function figureAt(section, plot, width) {
  if (plot.layout.meta?.metres_in_x || plot.layout.scene) return plot;
  const figure = await loadFigure(section, choiceOf(section), width);
  figure.data.forEach((trace, at) => (trace.visible = plot.data[at]?.visible));
  return figure;
}

async function saveFigure(section, plot, format) {
  const width = section.querySelector("[name=one-column]")?.checked ? ONE_COLUMN : TWO_COLUMNS;
  const figure = await figureAt(section, plot, width);
  const choice = section.querySelector("select")?.selectedOptions[0]?.text;
  const stretch = section.querySelector("output")?.value;
  const view = [choice && asText(choice), stretch && `heights ${stretch}`].filter(Boolean).join("; ");
  const note = (figure.layout.title?.text ?? "").replaceAll("<br>", " ");
  const lines = [view, note].flatMap((text) => wrapped(text, width / 6.8));
  const doubt = section.querySelector("h3 .doubtful") ? " (doubtful)" : "";
  const room = 30 + 16 * lines.length;
  const layout = {
    ...figure.layout,
    width,
    height: figure.layout.height + room,
    margin: { ...figure.layout.margin, t: 34 + room },
    title: {
      text: asText(section.querySelector("h3").firstChild.textContent.trim()) + doubt,
      subtitle: { text: lines.join("<br>"), font: { size: 12 } },
      font: { size: 14 },
      y: 1,
      yanchor: "top",
      pad: { t: 18 },
    },
  };
  const scale = format === "svg" ? 1 : plot.layout.scene ? FOR_600_DPI / 2 : FOR_600_DPI;
  return Plotly.downloadImage({ data: figure.data, layout }, { format, filename: section.id, width, height: layout.height, scale });
}
