// Each axis maps a value to a place on a linear scale, and names its ticks.
const TIME_STEPS = [0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 15, 30].concat(
  [1, 2, 5, 10, 15, 30].map((m) => m * 60),
  [1, 2, 3, 6, 12, 24, 48, 168, 720].map((h) => h * 3600),
);
const WHOLE_STEPS = Array.from({ length: 16 }, (_, n) => [1, 2, 5].map((m) => m * 10 ** n)).flat();
const wholes = (from, to) => Array.from({ length: Math.max(0, Math.floor(to) - Math.ceil(from) + 1) }, (_, i) => Math.ceil(from) + i);
const allValues = (chart) => chart.lines.flatMap((line) => line.y).filter((y) => y != null);

function xAxis(chart) {
  if (!chart.across) return { place: (x) => x, text: clock, ticks: { incrs: TIME_STEPS } };
  if (chart.names?.length) {
    return { place: (x) => x, text: (x) => chart.names[Math.round(x)] ?? "", whole: [-0.4, chart.names.length - 0.6], ticks: { incrs: WHOLE_STEPS, space: 24 + 6.5 * Math.max(...chart.names.map((name) => name.length)) } };
  }
  if (chart.across === "percentile") {
    // 90, 99, 99.9 and so on are evenly spaced, since the tail is what matters.
    const median = Math.log10(2);
    return {
      place: (percent) => -Math.log10(1 - percent / 100),
      text: (nines) => (nines ? "p" + +(100 - 100 / 10 ** nines).toFixed(3) : "min"),
      ticks: { splits: (_, __, min, max) => [median, ...wholes(Math.max(1, min), max + 1e-6).map((n) => Math.min(n, max))].filter((n) => n >= min && n <= max) },
    };
  }
  return { place: (x) => x, text: (x) => figure(x) + chart.across, ticks: chart.x.every(Number.isInteger) ? { incrs: WHOLE_STEPS } : {} };
}

function yAxis(chart, log) {
  if (log) {
    return {
      place: (y) => (y > 0 ? Math.log10(y) : null),
      text: (power) => amount(10 ** power, chart.unit),
      range: (min, max) => (min == null ? [0, 1] : [min - 0.12, Math.max(max + 0.12, min + 0.5)]),
      ticks: {
        splits: (_, __, min, max) =>
          wholes(min - 1, max)
            .flatMap((power) => (max - min > 2.4 ? [1] : [1, 2, 5]).map((n) => power + Math.log10(n)))
            .filter((tick) => tick >= min && tick <= max),
      },
    };
  }
  return {
    place: (y) => y,
    text: (y) => amount(y, chart.unit),
    range: (min, max) => [Math.min(0, min * 1.1), chart.unit === "%" && min >= 0 ? Math.max(100, max) : max > 0 ? max * 1.1 : min < 0 ? 0 : 1],
    ticks: !chart.unit && allValues(chart).every(Number.isInteger) ? { incrs: WHOLE_STEPS } : {},
  };
}

/** Whether a spike would flatten the rest of a chart of times. A logarithmic scale cannot show 0. */
function wantsLog(chart) {
  const values = allValues(chart).sort((a, b) => a - b);
  const at = (share) => values[Math.floor(values.length * share)];
  return chart.unit === "ms" && values[0] > 0 && values.at(-1) > Math.min(30 * at(0.25), 8 * at(0.9));
}
