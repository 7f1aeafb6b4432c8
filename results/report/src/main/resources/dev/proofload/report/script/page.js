// Makes a page interactive, and exposes the same functions to the live console.
const draw = (box, chart) => new ChartView(box, chart);

const chartIn = (box) => JSON.parse(box.dataset.chart);

/** The steps' charts have their times and marks in common, and only one of them carries those. */
function timed(chart, table) {
  if (chart.x.length || !table) return chart;
  const { x, marks } = chartIn([...table.querySelectorAll("[data-chart]")].find((box) => chartIn(box).x.length));
  return { ...chart, x, marks };
}

const drawAll = (root) =>
  [...root.querySelectorAll("[data-chart]:not(.chart)")]
    .filter((box) => !box.closest(".detail[hidden]"))
    .map((box) => draw(box, timed(chartIn(box), box.closest("table"))));

/** Draws the charts under an element and makes its tables sortable and expandable. Returns the charts. */
function enhance(root) {
  root.querySelectorAll(".grid > table").forEach(sortable);
  root.querySelectorAll("button.opens").forEach((button) => openable(button, drawAll));
  for (const lanes of root.querySelectorAll(".lanes")) {
    const above = lanes.parentElement.querySelector("[data-chart]");
    if (above) followTime(lanes, chartIn(above).x.at(-1));
  }
  return drawAll(root);
}

function listContents(nav) {
  const headings = [...document.querySelectorAll("main > section > h2")];
  if (headings.length < 4) return;
  headings.forEach((heading, i) => {
    heading.id = "section-" + (i + 1);
    nav.append(element("a", { href: "#" + heading.id }, heading.textContent));
  });
}

window.Proofload = { draw, enhance, element, format: { figure, millis, amount, clock, parse } };
document.querySelectorAll("nav.contents").forEach(listContents);
enhance(document);
