(() => {
  const color = (name) => () => getComputedStyle(document.body).getPropertyValue("--" + name);
  const figure = (n) => n.toLocaleString("en", n >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
  const millis = (ms) => (ms > 0 && ms < 1 ? figure(ms * 1000) + " µs" : ms < 1000 ? figure(ms) + " ms" : figure(ms / 1000) + " s");
  const clock = (seconds) =>
    [[Math.floor(seconds / 3600), "h"], [Math.floor(seconds / 60) % 60, "m"], [+(seconds % 60).toFixed(2), "s"]]
      .filter(([amount]) => amount)
      .map((part) => part.join(""))
      .join(" ") || "0s";
  const TIME_STEPS = [0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 15, 30]
    .concat([1, 2, 5, 10, 15, 30].map((m) => m * 60), [1, 2, 3, 6, 12, 24, 48, 168, 720].map((h) => h * 3600));
  const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((n) => [n, 2 * n, 5 * n]);

  function drawMarks(plot, marks) {
    const { ctx, bbox } = plot;
    const px = devicePixelRatio;
    const at = (x) => Math.min(Math.max(plot.valToPos(x, "x", true), bbox.left), bbox.left + bbox.width);
    let labelled = 0;
    ctx.save();
    ctx.font = `${11 * px}px system-ui, sans-serif`;
    ctx.textAlign = "left";
    ctx.textBaseline = "bottom";
    for (const mark of marks) {
      const from = at(mark.from), width = at(mark.to) - from;
      if (width <= 0) continue;
      ctx.fillStyle = color("shade")();
      if (mark.shaded) ctx.fillRect(from, bbox.top, width, bbox.height);
      ctx.fillStyle = color("muted")();
      if (from > bbox.left) ctx.fillRect(from, bbox.top - 14 * px, px / 2, bbox.height + 14 * px);
      const room = ctx.measureText(mark.label).width + 4 * px;
      if (mark.label && from >= labelled && room <= width) {
        ctx.fillText(mark.label, from + 4 * px, bbox.top - 2 * px);
        labelled = from + room;
      }
    }
    ctx.restore();
  }

  function draw(box) {
    const chart = JSON.parse(box.dataset.chart);
    const value = (n) => (n == null ? "–" : chart.unit === "ms" ? millis(n) : figure(n) + chart.unit);
    const named = chart.names.length > 0;
    const place = named ? (x) => chart.names[x] ?? "" : chart.across ? (x) => figure(x) + chart.across : clock;
    const axis = { stroke: color("muted"), font: "12px system-ui, sans-serif", ticks: { show: false } };
    const size = () => ({ width: box.clientWidth - 24, height: 230 });
    const plot = new uPlot(
      {
        ...size(),
        padding: [20, 18, 0, 0],
        cursor: { y: false, sync: { key: chart.across || "run" } },
        scales: {
          x: { time: false, range: (_, min, max) => (named ? [-0.3, chart.x.length - 0.7] : [min <= chart.x[0] ? 0 : min, chart.x.length > 1 ? max : chart.x[0]]) },
          y: { range: (_, min, max) => [0, chart.unit === "%" ? Math.max(100, max) : (max || 1) * 1.1] },
        },
        axes: [
          { ...axis, size: 30, space: 70, grid: { show: false }, values: (_, ticks) => ticks.map(place), ...(named ? { incrs: WHOLE_STEPS, space: 20 + 7 * Math.max(...chart.names.map((name) => name.length)) } : chart.across ? {} : { incrs: TIME_STEPS }) },
          { ...axis, size: 74, space: 36, grid: { stroke: color("line"), width: 1 }, values: (_, ticks) => ticks.map(value), ...(chart.unit ? {} : { incrs: WHOLE_STEPS }) },
        ],
        series: [
          { label: "at", value: (_, x) => (x == null ? "–" : place(x)) },
          ...chart.lines.map((line) => ({
            label: line.label,
            stroke: color(line.color),
            width: line.dashed ? 1.25 : 1.75,
            dash: line.dashed ? [5, 4] : [],
            value: (_, y) => value(y),
            // A value with no neighbour makes no line, so it gets a dot.
            points: { show: false, size: 5, fill: color(line.color), filter: () => line.y.flatMap((y, i) => (y != null && line.y[i - 1] == null && line.y[i + 1] == null ? [i] : [])) },
            // Over a load, each value is a measurement of its own, and a dashed line is a model.
            ...(chart.across && { spanGaps: true, points: { show: !line.dashed, size: 7, fill: color(line.color) } }),
          })),
        ],
        hooks: { drawAxes: [(plot) => drawMarks(plot, chart.marks)] },
      },
      [chart.x, ...chart.lines.map((line) => line.y)],
      box,
    );
    addEventListener("resize", () => plot.setSize(size()));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
  }

  document.querySelectorAll("[data-chart]").forEach(draw);
})();
