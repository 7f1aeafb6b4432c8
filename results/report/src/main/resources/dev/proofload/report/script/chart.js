/** A chart in a figure. Its data has the form of the Java record Chart. */
class ChartView {
  #chart;
  #link;
  #plot;
  #x;
  #y;
  #form;
  #chosenLog = null;
  #hidden = new Set();
  #legend = element("div", { className: "legend" });
  #area = element("div", { className: "plot", tabIndex: 0, role: "application", onkeydown: (e) => this.#key(e), onblur: () => this.#link.point(null) });
  #rule = element("div", { className: "rule", hidden: true });
  #readout = element("div", { className: "readout", hidden: true });
  #sizes = new ResizeObserver(() => this.#area.clientWidth && this.#area.clientWidth !== this.#plot.width && this.redraw());

  constructor(box, chart) {
    this.#link = Link.of(chart.across ?? "");
    this.#link.views.add(this);
    if (!box.querySelector("figcaption")) box.append(element("figcaption", {}, chart.title));
    box.classList.add("chart");
    box.append(this.#legend, this.#area);
    this.#area.ariaLabel = `${chart.title}. Arrow keys read values; plus and minus zoom.`;
    this.#area.onfocus = () => (this.#readout.role = "status");
    this.#area.addEventListener("blur", () => (this.#readout.role = null));
    this.update(chart);
    this.#sizes.observe(this.#area);
  }

  /** Shows new data, with any lines. The zoom, the cursor and the reader's choices stay. */
  update(chart) {
    this.#chart = { marks: [], lines: [], unit: "", ...chart };
    const log = !!chart.heat || (this.#chosenLog ?? wantsLog(this.#chart));
    this.#x = xAxis(this.#chart);
    this.#y = yAxis(this.#chart, log);
    const form = JSON.stringify([log, chart.unit, this.#dense(), [this.#x, this.#y].map((axis) => Object.keys(axis.ticks)), this.#chart.lines.map(({ y, ...look }) => look)]);
    if (form === this.#form) return this.redraw();
    this.#form = form;
    this.#plot?.destroy();
    this.#plot = new uPlot(this.#options(), this.#data(), this.#area);
    this.#listen(this.#plot.over);
    this.#legend.replaceChildren(...this.#keys(log));
  }

  destroy() {
    this.#link.leave(this);
    this.#sizes.disconnect();
    this.#plot.destroy();
    this.#legend.remove();
    this.#area.remove();
  }

  /** At once, because printing does not wait. */
  redraw() {
    this.#plot.batch((plot) => {
      plot.setSize(this.#size());
      plot.setData(this.#data());
    });
    this.point(this.#link.cursor);
  }

  point(x) {
    const [from, to] = this.#span();
    const index = x == null ? -1 : this.#indexAt(x);
    const at = this.#plot.data[0][index];
    this.#rule.hidden = this.#readout.hidden = at == null || x < from || x > to;
    if (this.#rule.hidden) return;
    const { heat, marks } = this.#chart;
    const share = Math.min(1, Math.max(0, ((heat ? x : at) - from) / (to - from)));
    this.#rule.style.left = 100 * share + "%";
    this.#readout.classList.toggle("left", share > 0.5);
    this.#readout.replaceChildren(
      element("strong", {}, (heat ? clock(this.#chart.x[index - 1] ?? 0) + " to " : "") + this.#x.text(at)),
      ...(heat ? heatReadings(heat, index) : lineReadings(this.#chart, index, this.#hidden)),
      ...eventReadings(marks, x, (to - from) / 70),
    );
  }

  #indexAt(x) {
    const places = this.#plot.data[0];
    return this.#chart.heat ? places.findIndex((end) => end >= x) : places.length ? this.#plot.valToIdx(x) : -1;
  }

  #data() {
    const { x, lines, heat } = this.#chart;
    return [x.map(this.#x.place), ...(heat ? [x.map(() => null)] : lines.map((line) => line.y.map(this.#y.place)))];
  }

  #dense() {
    return this.#chart.x.length > 400 && this.#chart.lines.length > 2;
  }

  #size() {
    return { width: this.#area.clientWidth || 320, height: this.#area.clientHeight || 220 };
  }

  /** From 0, unless the data is a window that slides. */
  #whole() {
    const { x, across, heat } = this.#chart;
    const from = across || heat || !(x[0] > Math.max(1.5, x[1] - x[0])) ? 0 : x[0];
    return this.#x.whole ?? [from, Math.max(this.#x.place(x.at(-1) ?? 1), from + 0.01)];
  }

  #span() {
    return this.#link.span ?? this.#whole();
  }

  #zoom(from, to) {
    const [first, last] = this.#whole();
    const grain = this.#chart.across || last - first < 10 ? (last - first) / 100 : 1;
    const width = Math.max(2 * grain, Math.round((to - from) / grain) * grain);
    const start = Math.max(first, Math.min(Math.round(from / grain) * grain, last - width));
    this.#link.zoom(width >= last - first ? null : [start, start + width], this.#x.text);
  }

  #key(event) {
    const places = this.#plot.data[0];
    if (event.ctrlKey || event.metaKey || event.altKey || !places.length) return;
    const [from, to] = this.#span();
    const cursor = this.#link.cursor;
    const middle = cursor ?? (from + to) / 2;
    const scale = (by) => this.#zoom(middle - ((to - from) * by) / 2, middle + ((to - from) * by) / 2);
    const go = (index) => {
      const x = places[Math.max(0, Math.min(index, places.length - 1))];
      if (x < from || x > to) this.#zoom(x - (to - from) / 2, x + (to - from) / 2);
      this.#link.point(x);
    };
    const step = (by) => go(cursor == null ? this.#indexAt(from) : this.#indexAt(cursor) + by * (event.shiftKey ? 10 : 1));
    const action = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => go(0),
      End: () => go(Infinity),
      "+": () => scale(0.5),
      "=": () => scale(0.5),
      "-": () => scale(2),
      Escape: () => this.#link.zoom(null),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #listen(over) {
    over.append(this.#rule, this.#readout);
    over.onpointermove = over.onpointerdown = (e) => this.#link.point(this.#plot.posToVal(e.clientX - over.getBoundingClientRect().left, "x"));
    over.onpointerleave = (e) => e.pointerType === "touch" || this.#link.point(null);
    over.ondblclick = () => this.#link.zoom(null);
  }

  #keys(log) {
    const { lines, heat, unit } = this.#chart;
    if (heat) return [element("span", { className: "ramp" }, "few", element("i"), "many")];
    const toggle = (on, change, ...content) => element("button", { type: "button", ariaPressed: on, onclick: (e) => change(e.currentTarget) }, ...content);
    const show = (line, n) => (button) => {
      const shown = this.#hidden.delete(line.label) || !this.#hidden.add(line.label);
      button.ariaPressed = shown;
      this.#plot.setSeries(n + 1, { show: shown });
    };
    const rescale = () => {
      this.#chosenLog = !log;
      this.update(this.#chart);
      this.#legend.lastChild.focus();
    };
    const named = lines.length === 1 && this.#chart.title.toLowerCase().includes(lines[0].label.toLowerCase());
    return [
      ...(named ? [] : lines.map((line, n) => toggle(!this.#hidden.has(line.label), show(line, n), swatch(line), line.label))),
      ...(unit === "ms" ? [Object.assign(toggle(log, rescale, "log scale"), { className: "scale" })] : []),
    ];
  }

  #options() {
    const { lines, heat, across, unit } = this.#chart;
    const axis = { stroke: () => color("muted"), font: font(12), ticks: { show: false }, gap: 6 };
    const filled = !across && unit !== "ms" && (lines.length === 1 || unit === "/s");
    const series = (line, n) => ({
      show: !this.#hidden.has(line.label),
      stroke: () => color(line.color),
      fill: filled && n === 0 ? () => color(line.color) + "1c" : undefined,
      width: this.#dense() ? 1 : line.dashed ? 1.25 : 1.75,
      alpha: this.#dense() && line.dashed ? 0.7 : 1,
      dash: line.dashed ? [5 * uPlot.pxRatio, 3.5 * uPlot.pxRatio] : [],
      spanGaps: !!across,
      points: { show: false },
    });
    const selected = (plot) => {
      const { left, width } = plot.select;
      plot.setSelect({ width: 0, height: 0 }, false);
      if (width > 4) this.#zoom(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
    };
    const behind = (plot) => {
      paintStages(plot, this.#chart.marks);
      if (heat) paintHeat(plot, this.#chart);
    };
    const above = (plot) => {
      paintShapes(plot, this.#chart);
      paintEvents(plot, this.#chart.marks);
    };
    const heatRange = () => [0, -1].map((end) => Math.log10(this.#chart.heat.edges.at(end)));
    return {
      ...this.#size(),
      padding: [20, across ? 30 : 18, 0, 0],
      legend: { show: false },
      cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false }, bind: { dblclick: () => null } },
      scales: {
        x: { time: false, range: () => this.#span() },
        y: { range: (_, min, max) => (heat ? heatRange() : this.#y.range(min, max)) },
      },
      axes: [
        { ...axis, size: 26, space: 72, grid: { show: false }, values: (_, ticks) => ticks.map((x) => this.#x.text(x)), ...this.#x.ticks },
        {
          ...axis,
          // Over a timeline's lanes, every chart's axis must begin where theirs does.
          size: (plot, labels) => plot.root.closest(".timeline") ? 74 : Math.max(58, 12 + 6.5 * Math.max(0, ...(labels ?? []).map((label) => label.length))),
          space: 28,
          grid: { stroke: () => color("line"), width: 1 },
          values: (_, ticks) => ticks.map(this.#y.text),
          ...this.#y.ticks,
        },
      ],
      series: [{}, ...(heat ? [{ points: { show: false } }] : lines.map(series))],
      hooks: {
        // A plot that was replaced before its first drawing still does that drawing.
        drawAxes: [(plot) => plot === this.#plot && behind(plot)],
        draw: [(plot) => plot === this.#plot && above(plot)],
        setSelect: [selected],
      },
    };
  }
}

for (const media of ["print", "(prefers-color-scheme: dark)"]) {
  matchMedia(media).addEventListener("change", () => Link.views().forEach((view) => view.redraw()));
}
