// What a person can do with a drawn figure.

const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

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
  const text = metres < 1000 ? `${+metres.toPrecision(1)} m` : `${metres / 1000} km`;
  // In the map's own units, so that it stays true when the figure is saved at another width.
  const along = (share) => xaxis.range[0] + share * (xaxis.range[1] - xaxis.range[0]);
  const refs = { xref: "x", yref: "paper" };
  return Plotly.relayout(plot, {
    "xaxis.autorange": false,
    shapes: [{ ...refs, type: "line", x0: along(0.03), x1: along(0.03 + metres / across), y0: 0.04, y1: 0.04, line: { width: 3, color: "#1f2933" } }],
    annotations: [{ ...refs, text, x: along(0.03), y: 0.05, xanchor: "left", yanchor: "bottom", showarrow: false, bgcolor: "rgba(255,255,255,0.7)" }],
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
    button.onclick = () => saveFigure(section, plot, button.dataset.format);
  if (meta.stretch) controlHeights(section, plot);
  if (form && section.id === "timeline") plot.on("plotly_relayout", (change) => chooseStretch(form, plot, change));
  if (meta.metres_in_x) {
    await placeScaleBar(plot);
    plot.on("plotly_relayout", (change) => change.shapes || placeScaleBar(plot));
  }
}
