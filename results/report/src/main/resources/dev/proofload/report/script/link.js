/** One cursor and one zoom for all charts that have the same kind of x. */
class Link {
  static #all = new Map();

  static of(across) {
    if (!Link.#all.has(across)) Link.#all.set(across, new Link());
    return Link.#all.get(across);
  }

  static views = () => [...Link.#all.values()].flatMap((link) => [...link.views]);

  views = new Set();
  /** [from, to], or null for everything. */
  span = null;
  cursor = null;
  #reset = element("button", { className: "unzoom", type: "button", onclick: () => this.zoom(null) });

  point(x) {
    this.cursor = x;
    this.views.forEach((view) => view.point(x));
  }

  zoom(span, text) {
    this.span = span;
    this.views.forEach((view) => view.redraw());
    if (!span) return this.#reset.remove();
    this.#reset.textContent = `${text(span[0])} to ${text(span[1])} · Show all`;
    document.body.append(this.#reset);
  }

  leave(view) {
    this.views.delete(view);
    if (!this.views.size) this.zoom(null);
  }
}
