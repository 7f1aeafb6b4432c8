// Formats and parses numbers.
const NONE = "–";
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MILLIS_IN = { ns: 1e-6, µs: 1e-3, ms: 1, s: 1e3, min: 6e4, m: 6e4, h: 3.6e6 };

const figure = (n) => (Math.abs(n) >= 1000 ? WHOLE : DIGITS).format(n);

function millis(ms) {
  const size = Math.abs(ms);
  const unit = size === 0 ? "ms" : size < 0.0009995 ? "ns" : size < 0.9995 ? "µs" : size < 999.5 ? "ms" : "s";
  return figure(ms / MILLIS_IN[unit]) + " " + unit;
}

const amount = (n, unit) => (n == null ? NONE : unit === "ms" ? millis(n) : figure(n) + unit);

function clock(seconds) {
  const exact = Math.round(seconds * 100) / 100;
  const parts = [[Math.floor(exact / 3600), "h"], [Math.floor(exact / 60) % 60, "m"], [+(exact % 60).toFixed(2), "s"]];
  return parts.filter(([n]) => n).map((part) => part.join("")).join(" ") || "0s";
}

/** The number that a cell starts with, times in milliseconds; NaN if there is none. */
function parse(text) {
  const cell = text.replaceAll(",", "").replace("−", "-").trim();
  // A large change is given as a factor, among others that are percents.
  if (cell[0] === "×") return (parseFloat(cell.slice(1)) - 1) * 100;
  const time = cell.match(/^[+-]?(?:[\d.]+ ?(?:ns|µs|ms|min|s|m|h)\b ?)+/)?.[0];
  if (!time) return parseFloat(cell.match(/[+-]?\d[\d.]*/)?.[0]);
  const total = [...time.matchAll(/([\d.]+) ?([a-zµ]+)/g)].reduce((sum, [, n, unit]) => sum + n * MILLIS_IN[unit], 0);
  return time[0] === "-" ? -total : total;
}

/** Children that are strings stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
