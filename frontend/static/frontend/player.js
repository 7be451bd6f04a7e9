// Plays a stretch of track through the map, the 3D view, the profile and the timeline at once.

const player = document.getElementById("player");
const [playButton, stretchChoice, moment] = player.querySelectorAll("button, select, [type=range]");
const linked = ["map", "track_3d", "profile", "timeline"].flatMap((id) => document.getElementById(id) ?? []);
const PLAYS_FOR_MS = 30_000;
const TRAIL = 40;
let frames = null;
let playing = false;

const plotOf = (id) => {
  const plot = document.querySelector(`#${id} .plot`);
  return plot?.ariaBusy === "false" && plot.layout && plot.offsetParent ? plot : null;
};
const nameIn = (select) => select?.selectedOptions[0]?.text;

// Plotly would draw the whole figure again for each move, so the marks lie over it.
function overlay(plot) {
  let marks = plot.querySelector(".marks");
  if (!marks) {
    plot.insertAdjacentHTML("beforeend", '<svg class="marks" aria-hidden="true"><polyline/><line y2="100%"/><circle r="7"/></svg>');
    marks = plot.lastElementChild;
  }
  const { xaxis, yaxis } = plot._fullLayout;
  marks.style.cssText = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${xaxis._length}px;height:${yaxis._length}px`;
  return { marks, xaxis, yaxis };
}

function mark(plot, points, colour, withLine) {
  const { marks, xaxis, yaxis } = overlay(plot);
  const [trail, line, dot] = marks.children;
  const pixels = points.map(([x, y]) => [xaxis.c2p(x), y === null ? -99 : yaxis.c2p(y)]);
  const [x, y] = pixels.at(-1);
  trail.setAttribute("points", pixels.join(" "));
  for (const end of ["x1", "x2"]) line.setAttribute(end, withLine ? x : -9);
  for (const [name, value] of Object.entries({ cx: x, cy: y, fill: colour })) dot.setAttribute(name, value);
}

// Near the date line, a map draws its longitudes on one side of it.
function onMap(plot, { across, up }) {
  if (!plot.layout.meta.degrees) return [across, up];
  const [west, east] = plot.layout.xaxis.range;
  return [across + 360 * Math.round(((west + east) / 2 - across) / 360), up];
}

async function markIn3d(plot, { x, y, z, colour }) {
  if (plot.isMoving) return void (plot.isBehind = true);
  plot.isMoving = true;
  if (!plot.data.at(-1).meta?.isMarker)
    await Plotly.addTraces(plot, { type: "scatter3d", mode: "markers", meta: { isMarker: true }, showlegend: false, hoverinfo: "skip", marker: { size: 8, line: { color: "#1f2933", width: 2 } } });
  await Plotly.restyle(plot, { x: [[x]], y: [[y]], z: [[z]], "marker.color": colour }, plot.data.length - 1);
  // The other views must not wait for this one, which is far slower.
  setTimeout(() => {
    plot.isMoving = false;
    if (plot.isBehind) showMoment();
  }, 80);
  plot.isBehind = false;
}

function showMoment() {
  if (!frames) return;
  const at = Math.round(moment.value * (frames.length - 1));
  const frame = frames[at];
  const [map, space, profile, timeline] = ["map", "track_3d", "profile", "timeline"].map(plotOf);
  const lineIn = (plot) => plot.layout.meta?.animals?.map(decodeURIComponent).indexOf(frame.animal) ?? -1;
  const onClock = timeline?.layout.xaxis.type === "date";
  if (map) mark(map, frames.slice(Math.max(at - TRAIL, 0), at + 1).map((it) => onMap(map, it)), frame.colour);
  if (space && nameIn(document.querySelector("#track_3d select")) === nameIn(stretchChoice)) markIn3d(space, frame);
  if (profile) {
    const { since_s, unit_s } = profile.layout.meta;
    mark(profile, [[lineIn(profile) ? -1e9 : (frame.time_s - since_s) / unit_s, frame.z]], frame.colour, true);
  }
  if (timeline) mark(timeline, [[frame.clock_s * (onClock ? 1000 : 1), lineIn(timeline) < 0 ? null : lineIn(timeline)]], frame.colour, true);
  const time = new Date(1000 * frame.clock_s).toISOString().slice(0, 19).replace("T", " ");
  const height = frame.z === null ? "" : `, ${Math.round(frame.z).toLocaleString("en")} m`;
  const words = `${player.dataset.onClock ? time : `Step ${at + 1}`}: ${frame.state}${height}`;
  player.querySelector(".moment").textContent = moment.ariaValueText = words;
}

async function loadFrames() {
  const choice = stretchChoice.value;
  const loaded = await (await fetch(withQuery(player.dataset.url, { choice }))).json();
  if (choice !== stretchChoice.value) return;
  frames = loaded;
  const map = plotOf("map");
  if (!map) return;
  const places = frames.map((it) => onMap(map, it));
  const [across, up] = [0, 1].map((axis) => {
    const [low, high] = [Math.min, Math.max].map((end) => end(...places.map((it) => it[axis])));
    const margin = 0.15 * (high - low) + 1e-4;
    return [low - margin, high + margin];
  });
  await Plotly.relayout(map, { "xaxis.range": across, "yaxis.range": up });
}

async function follow() {
  if (!frames) await (player.loading ??= loadFrames().finally(() => (player.loading = null)));
  showMoment();
}

async function togglePlaying() {
  playing = !playing;
  playButton.textContent = playing ? "Pause" : "Play";
  if (playing && moment.value >= 1) moment.value = 0;
  await follow();
  const turn = (player.turn = Symbol());
  let before = performance.now();
  while (playing && turn === player.turn) {
    const now = await new Promise(requestAnimationFrame);
    moment.value = +moment.value + Math.max(now - before, 0) / Math.min(PLAYS_FOR_MS, 200 * (frames?.length ?? 1));
    before = now;
    await follow();
    if (moment.value >= 1) togglePlaying();
  }
}

// Whichever list a stretch is chosen in, the others that have it follow.
const lists = [stretchChoice, ...document.querySelectorAll("#track_3d select, #profile select")];
function share(from) {
  for (const list of lists) {
    const same = [...list.options].find((it) => it.text === nameIn(from));
    if (!same || same.selected) continue;
    same.selected = true;
    list.dispatchEvent(new Event("change"));
  }
}

function showStates(plot) {
  const hidden = new Set([...player.querySelectorAll(".switches input:not(:checked)")].map((it) => it.value));
  const visible = plot.data.map((trace) => !hidden.has(trace.name));
  if (plot.data.some((trace, at) => (trace.visible !== false) !== visible[at])) Plotly.restyle(plot, { visible });
}

playButton.addEventListener("click", togglePlaying);
moment.addEventListener("input", follow);
for (const list of lists) list.addEventListener("change", () => share(list));
stretchChoice.addEventListener("change", () => {
  [frames, moment.value, player.loading] = [null, 0, null];
  if (player.offsetParent) follow();
});
player.querySelector(".switches").addEventListener("change", () => {
  for (const section of linked) if (section.querySelector(".plot").data) showStates(section.querySelector(".plot"));
});
for (const section of linked)
  section.addEventListener("drawn", () => {
    const plot = section.querySelector(".plot");
    showStates(plot);
    if (section.id !== "track_3d") plot.on("plotly_relayout", showMoment);
    setTimeout(showMoment);
  });
share(lists[1] ?? stretchChoice);
