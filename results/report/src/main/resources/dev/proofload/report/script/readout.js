// What a chart says about the point under the cursor.
const reading = (label, value, ...before) => element("div", {}, ...before, element("span", {}, label), element("b", {}, value));

function lineReadings(chart, index, hidden) {
  return chart.lines.flatMap((line) =>
    hidden.has(line.label) || (chart.across && line.y[index] == null) ? [] : reading(line.label, amount(line.y[index], chart.unit), swatch(line)),
  );
}

function heatReadings({ edges, counts }, index) {
  const column = counts[index];
  const band = (n) => `${millis(edges[n])} to ${millis(edges[n + 1])}`;
  const [usual, slowest] = [column.indexOf(Math.max(...column)), column.findLastIndex((count) => count)];
  if (slowest < 0) return [reading("samples", "0")];
  return [reading("most: " + band(usual), figure(column[usual])), reading("slowest: " + band(slowest), figure(column[slowest]))];
}

function eventReadings(marks, x, reach) {
  return marks.filter(isEvent).flatMap((event, i) => (Math.abs(event.from - x) <= reach ? element("p", {}, `${i + 1}. ${event.label}`) : [])).slice(0, 3);
}
