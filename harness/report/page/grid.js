// The grid of fixtures by target. Each case is one square, and the grid is one stop for the Tab key.

const hasWarning = (result) => result.findings.some((finding) => findingLevel(finding) === "warning");

class Grid {
  constructor(element, cases, onOpen) {
    this.element = element;
    this.onOpen = onOpen;
    this.caseOfSquare = new Map();
    this.rows = [];
    const fixtures = new Map();
    for (const result of cases) listAt(fixtures, result.fixture || result.id).push(result);
    this.targets = [...new Set(cases.map((result) => result.target ?? ""))].sort();
    this.mostInCell = this.targets.map(() => 1);
    for (const [name, results] of fixtures) this.rows.push(this.makeRow(name, results));
    this.visible = this.rows.flatMap((row) => row.cases);

    const squaresAcross = this.targets.length > 6 ? 2 : 4;
    const widths = this.mostInCell.map((most) => `calc(${Math.min(most, squaresAcross)} * var(--pitch) + 8px)`);
    element.style.setProperty("--columns", `minmax(11rem, 1fr) ${widths.join(" ")}`);
    const heading = (text) => withAttributes(make("div", make("span", text)), { role: "columnheader" });
    const head = make("div.grid-row.grid-head", heading("fixture"), this.targets.map((target) => heading(target || "no target")));
    fill(element, make("div.rows", withAttributes(head, { role: "row" }), this.rows.map((row) => row.element)));
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  makeRow(name, results) {
    const cells = this.targets.map((target) => results.filter((result) => (result.target ?? "") === target));
    const folder = name.slice(0, name.lastIndexOf("/") + 1);
    const header = make("div.fixture", make("span.hint", folder), name.slice(folder.length));
    const element = make("div.grid-row", withAttributes(header, { role: "rowheader", title: name }));
    const row = { element: withAttributes(element, { role: "row" }), cases: cells.flat() };
    cells.forEach((cell, column) => {
      this.mostInCell[column] = Math.max(this.mostInCell[column], cell.length);
      const squares = cell.map((result) => this.makeSquare(Object.assign(result, { row, column })));
      element.append(withAttributes(make("div.cell", squares), { role: "gridcell" }));
    });
    this.caseOfSquare.set(header, row.cases.find((result) => result.status === "fail") ?? row.cases[0]);
    return row;
  }

  makeSquare(result) {
    const warns = result.status === "pass" && hasWarning(result);
    result.square = withAttributes(make(`span.square.${warns ? "warning" : result.status}`), {
      role: "button",
      tabindex: -1,
      title: `${result.id}: ${STATUS_LABELS[result.status]}${warns ? " with warnings" : ""}`,
    });
    this.caseOfSquare.set(result.square, result);
    return result.square;
  }

  /** Shows the cases that `wanted` takes, and the rows that have one. */
  filter(wanted) {
    this.visible = [];
    for (const row of this.rows) {
      const before = this.visible.length;
      for (const result of row.cases) {
        result.square.hidden = !wanted(result);
        if (!result.square.hidden) this.visible.push(result);
      }
      row.element.hidden = this.visible.length === before;
    }
    this.setTabStop();
  }

  setTabStop() {
    if (this.tabStop) this.tabStop.square.tabIndex = -1;
    this.tabStop = this.current && !this.current.square.hidden ? this.current : this.visible[0];
    if (this.tabStop) this.tabStop.square.tabIndex = 0;
  }

  mark(result) {
    for (const node of [this.current?.square, this.current?.row.element]) node?.removeAttribute("aria-current");
    this.current = result;
    for (const node of [result.square, result.row.element]) node.setAttribute("aria-current", true);
    this.setTabStop();
    if (this.element.contains(document.activeElement)) result.square.focus({ preventScroll: true });
    result.square.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** The nearest visible case before or after the current one that `wanted` takes. */
  neighbour(direction, wanted = () => true) {
    for (let i = this.visible.indexOf(this.current) + direction; this.visible[i]; i += direction)
      if (wanted(this.visible[i])) return this.visible[i];
    return undefined;
  }

  /** In the next visible row, the case nearest to the current column. */
  inNextRow(direction) {
    const { row, column } = this.current;
    const distance = (result) => Math.abs(result.column - column);
    return this.neighbour(direction, (result) => result.row !== row)?.row.cases
      .filter((result) => !result.square.hidden)
      .reduce((best, result) => (distance(result) < distance(best) ? result : best));
  }

  onClick(event) {
    const result = this.caseOfSquare.get(event.target.closest(".square, .fixture"));
    if (result) this.onOpen(result);
  }

  onKey(event) {
    const moves = {
      ArrowRight: () => this.neighbour(1),
      ArrowLeft: () => this.neighbour(-1),
      ArrowDown: () => this.inNextRow(1),
      ArrowUp: () => this.inNextRow(-1),
      Home: () => this.visible[0],
      End: () => this.visible.at(-1),
      Enter: () => this.caseOfSquare.get(event.target),
      " ": () => this.caseOfSquare.get(event.target),
    };
    if (!moves[event.key] || hasModifier(event)) return;
    event.preventDefault();
    const result = moves[event.key]();
    if (result) this.onOpen(result);
  }
}

