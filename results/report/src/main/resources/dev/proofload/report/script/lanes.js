/** A timeline's lanes, which follow the cursor and the zoom of the time charts. */
function followTime(lanes, end) {
  const link = Link.of("");
  const span = () => link.span ?? [0, end];
  const strips = [...lanes.querySelectorAll("svg")];
  const rule = element("div", { className: "rule", hidden: true });
  const over = element("div", { className: "over" }, rule);
  lanes.append(over);
  link.views.add({
    redraw() {
      const [from, to] = span().map((seconds) => (1000 * seconds) / end);
      strips.forEach((strip) => strip.setAttribute("viewBox", `${from} 0 ${to - from} 1`));
    },
    point(x) {
      const [from, to] = span();
      rule.hidden = x == null || x < from || x > to;
      rule.style.left = (100 * (x - from)) / (to - from) + "%";
    },
  });
  over.onpointermove = (e) => link.point(span()[0] + ((span()[1] - span()[0]) * e.offsetX) / over.clientWidth);
  over.onpointerleave = () => link.point(null);
}
