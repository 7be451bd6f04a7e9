// The text that a reader sees, and whatever is clipped, collides or makes the page scroll sideways.
() => {
  const main = document.querySelector("main");
  // Names of files, what a person may type, and her own rows are meant to be as they are.
  const apart = [...main.querySelectorAll("code, .files, #columns, .js-plotly-plot")];
  apart.forEach((it) => (it.style.visibility = "hidden"));
  const texts = [main.innerText];
  apart.forEach((it) => (it.style.visibility = ""));

  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  const meet = (a, b) => shared(a, b, "left", "right") > 2 && shared(a, b, "top", "bottom") > 3;
  const isWithin = (box, frame) => shared(box, frame, "left", "right") > box.width - 2 && shared(box, frame, "top", "bottom") > box.height - 3;
  // The box of a slanting text is far larger than the text.
  const slants = (it) => /rotate\((?!-?90|0)/.test(it.getAttribute("transform") ?? "");
  for (const plot of [...main.querySelectorAll(".plot")].filter((it) => it.offsetParent)) {
    texts.push(...[...plot.querySelectorAll("text")].map((it) => it.textContent));
    const name = (it) => `${plot.closest(".chart").id}: ${it.textContent || "the legend"}`;
    const labels = plot.querySelectorAll(".infolayer g[class^='g-'] > text, .annotation-text, .legend .bg, [class$=tick] > text");
    const boxes = [...labels].map((it) => [it, it.getBoundingClientRect()]).filter(([, box]) => box.width && box.height);
    for (const [at, [label, box]] of boxes.entries()) {
      if (!isWithin(box, plot.getBoundingClientRect())) faults.push(`${name(label)} is clipped`);
      for (const [other, its] of boxes.slice(at + 1))
        if (!slants(label) && meet(box, its)) faults.push(`${name(label)} meets ${name(other)}`);
    }
  }
  return [texts.join("\n"), faults];
}
