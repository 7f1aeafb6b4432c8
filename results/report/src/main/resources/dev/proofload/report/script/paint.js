// What is painted on a chart besides its lines. Sizes are in the canvas's own pixels.
const style = () => getComputedStyle(document.body);
const color = (name) => style().getPropertyValue("--" + name).trim();
const font = (size, weight = 400) => `${weight} ${size}px ${style().fontFamily}`;
const isEvent = (mark) => mark.from === mark.to;

/** Each colour has a marker shape, so that lines can be told apart without colour. */
const SHAPES = {
  teal: "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  blue: "M-3.2-3.2h6.4v6.4h-6.4z",
  violet: "M0-4.6L4.4 3.2h-8.8z",
  red: "M0-4.6L4.6 0 0 4.6-4.6 0z",
  amber: "M0 4.6L4.4-3.2h-8.8z",
};
const shapeOf = (line) => SHAPES[line.color] ?? "M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z";

function swatch(line) {
  const shape = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    return made;
  };
  const svg = shape("svg", { class: "swatch", viewBox: "-11 -6 22 12", "aria-hidden": true });
  svg.style.color = `var(--${line.color})`;
  svg.append(shape("path", { d: "M-11 0h22", stroke: "currentColor", "stroke-width": 1.75, "stroke-dasharray": line.dashed ? "5 3.5" : "none" }));
  if (!line.dashed) svg.append(shape("path", { d: shapeOf(line), fill: "currentColor" }));
  return svg;
}

function painting(plot, paint) {
  plot.ctx.save();
  plot.ctx.setLineDash([]);
  paint(plot.ctx, plot.bbox, uPlot.pxRatio, (x) => plot.valToPos(x, "x", true), (y) => plot.valToPos(y, "y", true));
  plot.ctx.restore();
}

function paintStages(plot, marks) {
  painting(plot, (ctx, box, px, xAt) => {
    const inside = (x) => Math.min(Math.max(xAt(x), box.left), box.left + box.width);
    const [shade, edge, muted] = ["shade", "edge", "muted"].map(color);
    let labelled = 0;
    Object.assign(ctx, { font: font(11 * px), textAlign: "left", textBaseline: "bottom" });
    for (const mark of marks) {
      const from = inside(mark.from);
      const width = inside(mark.to) - from;
      if (width <= 0) continue;
      ctx.fillStyle = shade;
      if (mark.shaded) ctx.fillRect(from, box.top, width, box.height);
      ctx.fillStyle = edge;
      if (from > box.left) ctx.fillRect(Math.round(from), box.top - 15 * px, px, box.height + 15 * px);
      const room = ctx.measureText(mark.label).width + 6 * px;
      if (from >= labelled && room <= width) {
        ctx.fillStyle = muted;
        ctx.fillText(mark.label, from + 4 * px, box.top - 3 * px);
        labelled = from + room;
      }
    }
  });
}

/** Events are numbered as in the page's table of them. */
function paintEvents(plot, marks) {
  painting(plot, (ctx, box, px, xAt) => {
    const [amber, card] = ["amber", "card"].map(color);
    let flagged = 0;
    Object.assign(ctx, { font: font(10 * px, 700), textAlign: "center", textBaseline: "middle" });
    marks.filter(isEvent).forEach((event, i) => {
      const x = Math.round(xAt(event.from));
      if (x < box.left - px || x > box.left + box.width + px) return;
      ctx.fillStyle = amber;
      for (let y = 0; y < box.height; y += 5 * px) ctx.fillRect(x, box.top + y, px, 2 * px);
      if (x < flagged) return;
      flagged = x + 15 * px;
      ctx.beginPath();
      ctx.arc(x, box.top - 9 * px, 7.5 * px, 0, 2 * Math.PI);
      ctx.fill();
      ctx.fillStyle = card;
      ctx.fillText(i + 1, x, box.top - 8.5 * px);
    });
  });
}

/** Draws a line's marker on each measured level, or else at intervals. A lone value gets a dot. */
function paintShapes(plot, chart) {
  painting(plot, (ctx, box, px, xAt, yAt) => {
    const levels = chart.across && chart.across !== "percentile";
    chart.lines.forEach((line, n) => {
      if (!plot.series[n + 1].show || (levels && line.dashed)) return;
      const values = plot.data[n + 1];
      const shape = new Path2D(shapeOf(line));
      let next = line.dashed || chart.lines.length === 1 ? Infinity : box.left + (24 + 30 * n) * px;
      Object.assign(ctx, { fillStyle: color(line.color), strokeStyle: color("card"), lineWidth: 2 });
      values.forEach((y, i) => {
        const x = xAt(plot.data[0][i]);
        if (y == null || x < box.left - px || x > box.left + box.width + px) return;
        const due = levels || x >= next;
        if (!due && (values[i - 1] != null || values[i + 1] != null)) return;
        const size = due ? px : px / 2;
        ctx.setTransform(size, 0, 0, size, x, yAt(y));
        if (due) ctx.stroke(shape);
        ctx.fill(shape);
        if (due) next = x + 130 * px;
      });
    });
  });
}

/** Darkness follows the logarithm of the count. Even a single sample stays visible. */
function paintHeat(plot, { x, heat }) {
  painting(plot, (ctx, box, px, xAt, yAt) => {
    const most = Math.log(heat.counts.flat().reduce((a, b) => Math.max(a, b), 2));
    const edges = heat.edges.map((edge) => Math.round(yAt(Math.log10(edge))));
    ctx.beginPath();
    ctx.rect(box.left, box.top, box.width, box.height);
    ctx.clip();
    ctx.fillStyle = color("heat");
    heat.counts.forEach((column, i) => {
      const left = Math.round(xAt(x[i - 1] ?? 0));
      const width = Math.max(px, Math.round(xAt(x[i])) - left);
      column.forEach((count, band) => {
        if (!count) return;
        const height = edges[band] - edges[band + 1];
        const alone = width < 4 * px && [i - 1, i, i + 1].every((near) => !heat.counts[near]?.[band - 1] && (near === i || !heat.counts[near]?.[band]));
        ctx.globalAlpha = Math.max(alone ? 0.6 : 0, 0.22 + 0.78 * (Math.log(count) / most) ** 1.5);
        ctx.fillRect(alone ? left + width / 2 - 2 * px : left, edges[band + 1], alone ? 4 * px : width, height);
      });
    });
  });
}
