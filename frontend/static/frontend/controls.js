// What a person can do with a drawn figure.

const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function download(section, plot, format) {
  const choice = section.querySelector("select")?.selectedOptions[0]?.text;
  const stretch = section.querySelector("output")?.value;
  const view = [choice && asText(choice), stretch && `heights ${stretch}`].filter(Boolean).join("; ");
  const lines = [view, ...(plot.layout.title?.text ?? "").split("<br>")].filter(Boolean);
  const doubt = section.querySelector("h2 .doubtful") ? " (doubtful)" : "";
  const room = 46 + 16 * lines.length;
  const layout = {
    ...plot.layout,
    height: plot.layout.height + room,
    margin: { ...plot.layout.margin, t: 34 + room },
    title: {
      text: asText(section.querySelector("h2").firstChild.textContent.trim()) + doubt,
      subtitle: { text: lines.join("<br>") },
      font: { size: 18 },
      y: 1,
      yanchor: "top",
      pad: { t: 24 },
    },
  };
  const size = { width: plot.clientWidth, height: layout.height, scale: format === "png" ? 3 : 1 };
  return Plotly.downloadImage({ data: plot.data, layout }, { format, filename: section.id, ...size });
}

function controlHeights(section, plot) {
  const [slider, fade] = section.querySelectorAll(".tools input");
  const drawn = plot.layout.meta.stretch;
  const trueHeight = plot.layout.scene.aspectratio.z / drawn;
  const most = 3 * drawn; // The slider runs from true heights to this, on a log scale.
  const say = (stretch) => {
    const words = stretch < 1.05 ? "true to scale" : `stretched ${+stretch.toPrecision(2)} times`;
    section.querySelector("output").value = slider.ariaValueText = words;
  };
  slider.value = Math.log(drawn) / Math.log(most);
  say(drawn);
  slider.oninput = () => {
    const stretch = most ** slider.value;
    say(stretch);
    const aspectratio = { ...plot.layout.scene.aspectratio, z: trueHeight * stretch };
    Plotly.relayout(plot, { "scene.aspectratio": aspectratio });
  };
  const doubtful = plot.data.flatMap((trace, at) => (trace.meta?.doubtful ? [at] : []));
  fade.onchange = () => doubtful.length && Plotly.restyle(plot, { opacity: fade.checked ? 0.15 : 1 }, doubtful);
  if (fade.checked) fade.onchange();
}

function placeScaleBar(plot) {
  const { meta, xaxis, yaxis } = plot.layout;
  const latitude = meta.degrees ? ((yaxis.range[0] + yaxis.range[1]) / 2) * (Math.PI / 180) : 0;
  const across = (xaxis.range[1] - xaxis.range[0]) * meta.metres_in_x * Math.cos(latitude);
  const power = 10 ** Math.floor(Math.log10(across / 5));
  const metres = power * [5, 2, 1].find((digit) => digit * power <= across / 5);
  const paper = { xref: "paper", yref: "paper" };
  const text = metres < 1000 ? `${+metres.toPrecision(1)} m` : `${metres / 1000} km`;
  return Plotly.relayout(plot, {
    shapes: [{ ...paper, type: "line", x0: 0.03, x1: 0.03 + metres / across, y0: 0.04, y1: 0.04, line: { width: 3, color: "#1f2933" } }],
    annotations: [{ ...paper, text, x: 0.03, y: 0.05, xanchor: "left", yanchor: "bottom", showarrow: false, bgcolor: "white" }],
  });
}

function chooseStretch(form, plot, change) {
  if (!("xaxis.range[0]" in change)) return;
  const onClock = plot.layout.xaxis.type === "date";
  const typed = (time) => (onClock ? `${time} 00:00:00`.replace(" ", "T").replace(/^(.{16}) /, "$1:").slice(0, 19) : +time.toFixed(2));
  form.since.value = typed(change["xaxis.range[0]"]);
  form.until.value = typed(change["xaxis.range[1]"]);
  const [low, high] = [...plot.layout.yaxis.range].sort((a, b) => a - b);
  const animals = new Set(plot.layout.meta.animals.filter((_, line) => low < line && line < high));
  if (animals.size === 1) form.animal.value = decodeURIComponent(...animals);
  form.submit();
}

async function addControls(section, plot) {
  const meta = plot.layout.meta ?? {};
  const form = document.getElementById("selection");
  for (const button of section.querySelectorAll("[data-format]"))
    button.onclick = () => download(section, plot, button.dataset.format);
  if (meta.stretch) controlHeights(section, plot);
  if (form && section.id === "timeline") plot.on("plotly_relayout", (change) => chooseStretch(form, plot, change));
  if (meta.metres_in_x) {
    await placeScaleBar(plot);
    plot.on("plotly_relayout", (change) => change.shapes || placeScaleBar(plot));
  }
}
