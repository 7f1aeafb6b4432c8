// The page keeps no state of the run: it asks for all of it each second. Text goes in only as text.
(() => {
  const { draw, element } = Proofload;
  const $ = (id) => document.getElementById(id);
  const token = new URLSearchParams(location.search).get("token");
  const address = (path, query) => path + "?" + new URLSearchParams({ token, ...query });
  const show = (id, visible) => ($(id).hidden = !visible);
  /** Leaves equal text alone, so that a selection in it survives. */
  const write = (node, text) => node.textContent === text || (node.textContent = text);
  const say = (id, text) => write($(id), text);
  const MOST_RUNS = 200;

  class Refusal extends Error {}

  async function ask(path, query, form) {
    const reply = await fetch(address(path, query), form && { method: "POST", body: new URLSearchParams(form) });
    if (!reply.ok) throw new Refusal((await reply.text()).trim());
    return form ? null : reply.json();
  }

  let state = { stage: "idle" };
  let refusal = "";
  let page = 0;

  async function order(path, form) {
    refusal = await ask(path, {}, form).then(() => "", (e) => (e instanceof Refusal ? e.message : "The console does not answer."));
    await poll();
    return !refusal;
  }

  /** Gives a parent as many children as there are items, and keeps those that it has. */
  function each(parent, items, make, fill) {
    while (parent.children.length > items.length) parent.lastChild.remove();
    items.forEach((item, i) => fill(parent.children[i] ?? parent.appendChild(make(item, i)), item, i));
  }

  function showTable(id, { columns, rows }) {
    const cell = (tag) => (_, i) => element(tag, { className: columns[i].figures ? "figure" : "" });
    if (!$(id).firstChild) $(id).append(element("table", {}, element("thead", {}, element("tr")), element("tbody")));
    each($(id).querySelector("thead tr"), columns, cell("th"), (th, column) => write(th, column.heading));
    each($(id).querySelector("tbody"), rows, () => element("tr"), (tr, row) => {
      tr.className = row.tone.toUpperCase();
      each(tr, row.cells, cell("td"), write);
    });
    show(id, rows.length);
  }

  const shown = { charts: [], gauges: [] };
  function showCharts(id, charts) {
    const drawn = shown[id];
    const titles = (list) => JSON.stringify(list.map((chart) => chart.title));
    if (titles(charts) === titles(drawn)) return charts.forEach((chart, i) => drawn[i].view.update(chart));
    drawn.forEach(({ view }) => view.destroy());
    $(id).replaceChildren(...charts.map(() => element("figure")));
    shown[id] = charts.map((chart, i) => ({ title: chart.title, view: draw($(id).children[i], chart) }));
  }

  function showDials(dials) {
    const make = (_, scenario) => {
      const level = element("input", { inputMode: "decimal", required: true });
      const status = element("span", { className: "muted caption", role: "status" });
      const onsubmit = async (event) => {
        event.preventDefault();
        write(status, (await order("/steer", { scenario, level: level.value })) ? `Asked for ${level.value}.` : "");
      };
      return element("form", { className: "actions", onsubmit }, element("label", {}, element("span"), level), element("button", { className: "button" }, "Change"), status);
    };
    each($("dials"), dials, make, (form, dial) => {
      write(form.querySelector("label span"), (dial.open ? "New rate, per second" : "New number of users") + (dials.length > 1 ? " for " + dial.name : ""));
      form.elements[0].placeholder = dial.level;
    });
  }

  function showRun({ stage, report, workbench, run, users }) {
    const ending = stage === "over" && run.ending;
    say("title", run ? run.title || "Load test" : "Reading the plan");
    say("load", [run?.now.load, run?.folder].filter(Boolean).join(" · "));
    say("stop", stage === "stopping" ? "Stopping…" : "Stop");
    $("stop").ariaDisabled = stage === "stopping";
    ["stop", "going"].forEach((id) => show(id, !ending));
    show("verdict", ending);
    if (ending) {
      $("verdict").className = "verdict " + ending.tone.toUpperCase();
      say("word", ending.verdict);
      say("reason", ending.reason);
      $("report").href = address("/report", { run: report });
      show("report", workbench && report);
    }
    $("done").value = run?.now.done ?? 0;
    say("position", run?.now.position.trim() ?? "");
    say("errorCount", run?.now.errors ?? "");
    showDials(stage === "running" ? run.dials : []);
    show("recent", !ending && run?.now.figures.length);
    show("totals", run?.so_far.steps.rows.some((row) => row.tone !== "total"));
    show("roster", run);
    each($("notes"), run?.so_far.notes ?? [], () => element("p"), write);
    show("target", run?.charts.target.length);
    showCharts("charts", run?.charts.load ?? []);
    showCharts("gauges", run?.charts.target ?? []);
    say("caption", shown.charts.length ? run.charts.caption : "");
    if (!run) return;
    each($("figures"), run.now.figures, () => element("div", {}, element("dt"), element("dd")), (box, figure) => {
      write(box.firstChild, figure.label);
      write(box.lastChild, figure.value);
    });
    say("iterations", run.so_far.iterations);
    showTable("steps", run.so_far.steps);
    showTable("errors", run.so_far.errors);
    page = users.page;
    say("census", users.census);
    say("range", users.range);
    $("previous").ariaDisabled = page === 0;
    $("next").ariaDisabled = page === users.pages - 1;
    showTable("users", users.table);
  }

  const busy = () => !["idle", "over"].includes(state.stage);
  let timer;
  let asked = 0;

  /** Only the response to the latest poll is shown. A hidden page does not poll. */
  async function poll() {
    clearTimeout(timer);
    const mine = ++asked;
    const next = await ask("/state", { page, find: $("find").value, order: $("order").value }).catch((e) => e);
    if (mine !== asked) return;
    const lost = next instanceof Error;
    show("lost", lost);
    if (lost) say("lost", next instanceof Refusal ? next.message : "The console does not answer. This is the last that it showed.");
    else present(next);
    const last = !state.workbench && state.stage === "over";
    if (last) say("lost", `The run is over, and its console has closed. Its report is in ${state.run.folder}.`);
    if (last) show("lost", true);
    else if (!document.hidden) timer = setTimeout(poll, state.stage === "starting" ? 250 : 1000);
  }

  function present(next) {
    const before = state;
    const focused = document.activeElement;
    state = next;
    if (before.serial !== state.serial) {
      Object.keys(shown).forEach((id) => showCharts(id, []));
      showDials([]);
    }
    show("tabs", state.workbench);
    show("start", state.workbench && !busy());
    say("mistake", refusal || state.mistake);
    show("mistake", refusal || state.mistake);
    show("current", state.stage !== "idle");
    if (state.stage !== "idle") showRun(state);
    document.title = [state.run?.ending?.verdict ?? (busy() && state.stage), state.run?.title, "Proofload"].filter(Boolean).join(" · ");
    // Keyboard focus must not stay on a control that has disappeared.
    if (focused !== document.body && !focused.offsetParent) (state.stage === "idle" ? $("file") : $("title")).focus();
    if (state.workbench && !busy() && (before.stage !== state.stage || before.serial !== state.serial)) readFolder();
  }

  let runs = [];
  let picked = [];
  let chosen = "";

  async function readFolder() {
    const folder = await ask("/folder").catch(() => null);
    if (!folder) return;
    $("file").replaceChildren($("file").firstChild, ...folder.targets.map((name) => new Option(name, name, false, name === chosen)));
    show("typed", !$("file").value);
    runs = folder.runs;
    picked = picked.filter((name) => runs.some((run) => run.name === name));
    showPast();
  }

  function showPast() {
    const sought = $("findRun").value.trim().toLowerCase();
    const found = runs.filter((run) => [run.title, run.name, run.verdict].join("\n").toLowerCase().includes(sought));
    $("runs").replaceChildren(...found.slice(0, MOST_RUNS).map(runRow));
    show("runList", found.length);
    showPicks();
  }

  function runRow(run) {
    const onchange = (event) => {
      picked = event.target.checked ? [...picked.slice(-1), run.name] : picked.filter((name) => name !== run.name);
      showPicks();
    };
    const link = element("a", { href: address("/report", { run: run.name }), target: "_blank", rel: "noreferrer" }, run.title || "Load test");
    const pick = element("input", { type: "checkbox", value: run.name, ariaLabel: "Pick " + run.name, onchange });
    const started = run.started && new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return element(
      "tr",
      { className: run.tone.toUpperCase() },
      element("td", {}, element("div", {}, pick, element("span", {}, link, element("small", { className: "muted" }, run.name)))),
      ...[run.verdict, run.load].map((text) => element("td", {}, text)),
      ...[run.rate, run.p99, started].map((text) => element("td", { className: "figure" }, text)),
    );
  }

  function showPicks() {
    $("runs").querySelectorAll("input").forEach((box) => (box.checked = picked.includes(box.value)));
    const [candidate, reference] = runs.map((run) => run.name).filter((name) => picked.includes(name));
    $("compare").href = address("/compare", { reference, candidate });
    show("compare", reference);
    const more = runs.length > MOST_RUNS ? ` The newest ${MOST_RUNS} that are found are listed.` : "";
    say("picking", reference ? `${candidate} against the earlier ${reference}` : runs.length ? "Pick two runs to compare them." + more : "There is no run under this folder yet.");
  }

  function showTab() {
    const tab = location.hash === "#past" ? "past" : "run";
    ["run", "past"].forEach((id) => show(id, id === tab));
    [...$("tabs").children].forEach((link) => (link.ariaCurrent = link.hash === "#" + tab ? "page" : null));
    scrollTo(0, 0);
    if (state.workbench) readFolder();
  }

  // A reload keeps the form, except the settings, which may be secrets.
  Object.entries(JSON.parse(sessionStorage.form ?? "{}")).forEach(([name, value]) => (name === "file" ? (chosen = value) : ($("start").elements[name].value = value)));
  $("start").oninput = () => {
    const { set, ...kept } = Object.fromEntries(new FormData($("start")));
    sessionStorage.form = JSON.stringify(kept);
    chosen = kept.file;
    show("typed", !chosen);
  };
  $("start").onsubmit = (event) => {
    event.preventDefault();
    const { file, ...form } = Object.fromEntries(new FormData($("start")));
    order("/start", { ...form, target: file || form.target });
  };
  const turnTo = (next) => {
    page = next;
    poll();
  };
  $("stop").onclick = () => order("/stop", {});
  $("find").oninput = $("order").onchange = () => turnTo(0);
  $("previous").onclick = () => turnTo(page - 1);
  $("next").onclick = () => turnTo(page + 1);
  $("findRun").oninput = showPast;
  addEventListener("hashchange", showTab);
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  showTab();
  poll();
})();
