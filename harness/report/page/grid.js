// The grid of cases: a column for each target, and a row for each other setting of a fixture, so
// that both name each square. The grid is one stop for the Tab key.

const hasWarning = (result) => result.findings.some((finding) => findingLevel(finding) === "warning");

/** What a case's key says besides its target: "p32.O2.lines". */
const settingOf = (result) => result.key?.slice((result.target ?? "").length + 1) ?? "";

/** The settings without the parts that all of them have. */
function shortLabels(settings) {
  // A swept value may have dots of its own.
  const parts = settings.map((setting) => setting.split(/(?<!=.*)\.|\.(?=\w+=)/));
  const common = new Set(parts[0].filter((part) => parts.every((others) => others.includes(part))));
  return parts.map((own) => own.filter((part) => !common.has(part)).join(" "));
}

class Grid {
  /** `onOpen` gets the case and the event. */
  constructor(element, cases, onOpen) {
    this.element = element;
    this.onOpen = onOpen;
    this.caseOfSquare = new Map();
    this.rowOfHeader = new Map();
    this.rows = [];
    this.targets = [...new Set(cases.map((result) => result.target ?? ""))].sort();
    const fixtures = new Map();
    for (const result of cases) listAt(fixtures, result.fixture || result.id).push(result);
    for (const [name, results] of fixtures) this.addFixture(name, results);

    const heading = (text) => withAttributes(make("div", make("span", text)), { role: "columnheader" });
    this.head = withAttributes(
      make("div.grid-row.grid-head", heading("fixture"), this.targets.map((target) => heading(target || "no target"))),
      { role: "row" });
    fill(element, make("div.rows", this.head, this.rows.map((row) => row.element)));
    element.addEventListener("scroll", () => this.nameTopRow());
    element.addEventListener("click", (event) => this.onClick(event));
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  addFixture(name, results) {
    const settings = new Map();
    for (const result of results) listAt(settings, result.key ? settingOf(result) : baseName(result.id)).push(result);
    const labels = shortLabels([...settings.keys()]);
    [...settings.values()].forEach((cases, index) => this.rows.push(this.makeRow(name, results, labels[index], cases)));
  }

  makeRow(name, fixtureCases, label, results) {
    const folder = name.slice(0, name.lastIndexOf("/") + 1);
    const header = make("div.fixture",
      make("span.name", make("span.hint", folder), name.slice(folder.length)), make("span.setting", label));
    const element = make("div.grid-row", withAttributes(header, { role: "rowheader", title: `${name} ${label}` }));
    const cells = this.targets.map((target) => results.filter((result) => (result.target ?? "") === target));
    const row = { element: withAttributes(element, { role: "row" }), name, cases: cells.flat(), fixtureCases };
    cells.forEach((cell, column) => {
      const squares = cell.map((result) => this.makeSquare(Object.assign(result, { row, column })));
      element.append(withAttributes(make("div.cell", squares), { role: "gridcell" }));
    });
    this.rowOfHeader.set(header, row);
    return row;
  }

  makeSquare(result) {
    const warns = result.status === "pass" && hasWarning(result);
    const label = `${result.id}: ${STATUS_LABELS[result.status]}${warns ? " with warnings" : ""}`;
    result.square = withAttributes(make(`span.square.${warns ? "warning" : result.status}`),
      { role: "button", tabindex: -1, title: label, "aria-label": label });
    this.caseOfSquare.set(result.square, result);
    return result.square;
  }

  /** Shows the cases that `wanted` takes, and the rows and columns that have one. */
  filter(wanted) {
    this.visible = [];
    for (const row of this.rows) {
      const last = this.visible.at(-1);
      for (const result of row.cases) {
        result.square.hidden = !wanted(result);
        if (!result.square.hidden) this.visible.push(result);
      }
      row.element.hidden = this.visible.at(-1) === last;
      row.continues = last?.row.fixtureCases === row.fixtureCases;
      row.element.classList.toggle("continues", row.continues);
    }
    const used = new Set(this.visible.map((result) => result.column));
    for (const element of [this.head, ...this.rows.map((row) => row.element)])
      this.targets.forEach((_, column) => (element.children[column + 1].hidden = !used.has(column)));
    this.element.style.setProperty("--columns", Math.max(1, used.size));
    this.setTabStop();
    this.nameTopRow();
  }

  /** Only a fixture's first row has its name, so the heading takes it when that has scrolled away. */
  nameTopRow() {
    const corner = this.head.firstChild;
    const { left, right } = corner.getBoundingClientRect();
    const below = document.elementFromPoint((left + right) / 2, this.head.getBoundingClientRect().bottom + 4);
    const row = this.rowOfHeader.get(below?.closest(".grid-row")?.firstChild);
    fill(corner.firstChild, row?.continues ? row.name : "fixture");
  }

  /** Scrolls the grid alone, to have the case near its top. */
  reveal(result) {
    if (!result) return;
    const gap = result.row.element.getBoundingClientRect().top - this.head.getBoundingClientRect().bottom;
    if (gap > this.element.clientHeight / 3) this.element.scrollTop += gap - result.row.element.offsetHeight;
  }

  setTabStop() {
    if (this.tabStop) this.tabStop.square.tabIndex = -1;
    this.tabStop = this.current && !this.current.square.hidden ? this.current : this.visible[0];
    if (this.tabStop) this.tabStop.square.tabIndex = 0;
  }

  hasFocus() {
    return this.element.contains(document.activeElement);
  }

  /** `result` may be undefined. Scrolls the grid alone, unless the focus is in it. */
  mark(result) {
    for (const node of [this.current?.square, this.current?.row.element]) node?.removeAttribute("aria-current");
    this.current = result;
    this.setTabStop();
    if (!result) return;
    for (const node of [result.square, result.row.element]) node.setAttribute("aria-current", true);
    const page = [scrollX, scrollY];
    result.square.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (this.hasFocus()) result.square.focus({ preventScroll: true });
    else scrollTo(...page);
  }

  /** The nearest visible case before or after the current one that `wanted` takes. */
  neighbour(direction, wanted = () => true) {
    for (let i = this.visible.indexOf(this.current) + direction; this.visible[i]; i += direction)
      if (wanted(this.visible[i])) return this.visible[i];
    return undefined;
  }

  /** In the next visible row, the case nearest to the current column. */
  inNextRow(direction) {
    if (!this.current) return this.tabStop;
    const { row, column } = this.current;
    const distance = (result) => Math.abs(result.column - column);
    return this.neighbour(direction, (result) => result.row !== row)?.row.cases
      .filter((result) => !result.square.hidden)
      .reduce((best, result) => (distance(result) < distance(best) ? result : best));
  }

  /** Of the visible cases that a row's header names, the first that failed, or the first. */
  caseOfHeader(header) {
    const row = this.rowOfHeader.get(header);
    const shown = (row.continues ? row.cases : row.fixtureCases).filter((result) => !result.square.hidden);
    return shown.find((result) => result.status === "fail") ?? shown[0];
  }

  onClick(event) {
    const header = event.target.closest(".fixture");
    const result = header ? this.caseOfHeader(header) : this.caseOfSquare.get(event.target);
    if (result) this.onOpen(result, event);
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
    if (result) this.onOpen(result, event);
  }
}

