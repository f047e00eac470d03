// The source beside its instructions. Pointing at either side lights the other.

const LINE_HUES = [45, 200, 330, 140, 270, 20, 175, 300, 90, 230];

/** One scrolling side, whose items {row, …} the mouse and the arrow keys pick. */
class Pane {
  static count = 0;

  constructor(name, label) {
    this.name = `${name}-${Pane.count++}`;
    this.rows = [];
    this.items = [];
    this.itemOfRow = new Map();
    this.element = withAttributes(make(`div.code.scroll.pane.${name}`),
      { tabindex: 0, role: "listbox", "aria-label": label });
  }

  addHeading(row) {
    this.rows.push(withAttributes(row, { role: "presentation" }));
  }

  addItem(item) {
    item.pane = this;
    item.index = this.items.push(item) - 1;
    this.rows.push(withAttributes(item.row, { role: "option", id: `${this.name}-row-${item.index}` }));
    this.itemOfRow.set(item.row, item);
  }

  itemAt(event) {
    return this.itemOfRow.get(event.target.closest("[role=option]"));
  }

  /** Scrolls this pane alone, and only if the item is out of sight. */
  reveal(item) {
    const box = this.element.getBoundingClientRect();
    const row = item.row.getBoundingClientRect();
    if (row.top < box.top + row.height || row.bottom > box.bottom)
      this.element.scrollTop += row.top - box.top - box.height / 3;
  }
}

const remarkView = (finding) =>
  make(`div.remark.${findingLevel(finding)}`, make("b", finding.check), " ", firstLine(finding.message));

class Listing {
  constructor(data, findings, fixture) {
    this.files = data.files.map((file) => ({
      path: file.path,
      text: file.source === undefined ? null : splitLines(readData("source", file.source)),
      lines: new Map(),
    }));
    this.frames = [];
    for (const [name, file, line, column, caller] of data.frames)
      this.frames.push({
        name,
        column,
        file: this.files[file],
        line: line > 0 ? this.lineAt(this.files[file], line) : null,
        caller: this.frames[caller],
      });
    for (const [name, type, stretches] of data.variables ?? [])
      this.addVariable({ name, type }, stretches);
    this.source = new Pane("source", "Source");
    this.code = new Pane("instructions", "Instructions");
    this.chain = withAttributes(make("div.chain.code"), { "aria-live": "polite" });
    this.lit = [];
    this.hues = 0;

    for (const finding of findings) this.lineOf(finding, true)?.findings.push(finding);
    for (const finding of findings.filter(({ line, check }) => !line && !check.includes("golden")))
      this.source.addHeading(make("div.row", remarkView(finding)));
    data.functions.forEach((entry) => this.addFunction(entry));
    const isMain = (file) => `/${file.path}`.endsWith(`/${fixture}`);
    for (const file of this.files.slice().sort((left, right) => isMain(right) - isMain(left)))
      this.addFile(file, isMain(file));
    if (this.files.length === 0)
      this.source.addHeading(make("p.note", "This output has no line table."));
    this.element = this.assemble(data.description);
    this.point(null);
  }

  lineAt(file, number) {
    if (!file.lines.has(number))
      file.lines.set(number, { file, number, own: [], inlined: [], findings: [], variables: new Map() });
    return file.lines.get(number);
  }

  /** The line that a finding stands on, if the listing has its file. */
  lineOf(finding, create = false) {
    if (!finding.file || !finding.line) return undefined;
    const file = this.files.find(({ path }) => path === finding.file) ??
      this.files.find(({ path }) => finding.file.endsWith(`/${path}`));
    return file && (create ? this.lineAt(file, finding.line) : file.lines.get(finding.line));
  }

  addVariable(variable, stretches) {
    for (const [frame, how] of stretches) {
      const { line } = this.frames[frame];
      if (line) listAt(line.variables, `${variable.type} ${variable.name}`).push({ ...variable, how });
    }
  }

  addFunction({ name, rows }) {
    this.code.addHeading(make("div.heading", name));
    for (const [text, frameIndex, label] of rows) {
      if (label) this.code.addHeading(make("div.label", label));
      const frame = this.frames[frameIndex];
      const line = frame?.line;
      const [, result, mnemonic, operands] = /^(\s*(?:\S+ = |@\S+ )?)(\S*)([^]*)$/.exec(text);
      const row = make("div.row", make("span.number", line?.number),
        make("span.text", result.trimStart(), make("b", mnemonic), operands));
      const instruction = { row, frame };
      this.code.addItem(instruction);
      if (line) {
        line.hue ??= LINE_HUES[this.hues++ % LINE_HUES.length];
        line.own.push(instruction);
        this.tint(row, line);
      }
      for (let caller = frame?.caller; caller; caller = caller.caller)
        if (caller.line && caller.line.inlined.at(-1) !== instruction)
          caller.line.inlined.push(instruction);
    }
  }

  tint(row, line) {
    row.classList.add("mapped");
    row.style.setProperty("--hue", line.hue);
  }

  /** All of the fixture; of a long header, what is near a line in use. */
  shownNumbers(file, whole) {
    const context = 3;
    const length = file.text?.length ?? 0;
    const numbers = new Set(file.lines.keys());
    if (whole || length <= 300) for (let number = 1; number <= length; number++) numbers.add(number);
    for (const used of file.lines.keys())
      for (let number = Math.max(1, used - context); number <= Math.min(length, used + context); number++)
        numbers.add(number);
    return [...numbers].sort((left, right) => left - right);
  }

  addFile(file, whole) {
    this.source.addHeading(make("div.heading", file.path, !file.text && " (its text was not found)"));
    let previous = 0;
    for (const number of this.shownNumbers(file, whole)) {
      if (file.text && number > previous + 1) this.source.addHeading(make("div.label", "\u22ef"));
      previous = number;
      const line = this.lineAt(file, number);
      const text = file.text ? file.text[number - 1] ?? "(past the end of the file)" : "";
      line.text = text.trim();
      line.row = make("div.row", make("span.number", number),
        make(/^(\/\/|;|\/\*)/.test(line.text) ? "span.text.comment" : "span.text", text),
        line.own.length > 0 && make("span.tally", line.own.length));
      if (line.own.length > 0) this.tint(line.row, line);
      this.source.addItem(line);
      for (const finding of line.findings)
        line.row.append(remarkView(finding));
    }
  }

  assemble(description) {
    for (const pane of [this.source, this.code]) {
      append(pane.element, inBlocks(pane.rows));
      // Not mouseover: it also fires when the keys scroll a row under a resting mouse.
      pane.element.addEventListener("mousemove", (event) => this.point(pane.itemAt(event) ?? this.pointed));
      pane.element.addEventListener("mouseleave", () => this.point(this.picked, false));
      pane.element.addEventListener("click", (event) => this.pick(pane.itemAt(event)));
      pane.element.addEventListener("keydown", (event) => this.onKey(pane, event));
    }
    const total = this.code.items.length;
    const located = this.code.items.filter(({ frame }) => frame?.line).length;
    if (!description)
      return make("section.card.listing", make("div.captions", make("span", "source")), this.source.element);
    return make("section.card.listing",
      make("div.captions.pair", make("span", "source"),
        make("span", `${description}: ${counted(total, "instruction")}, ` +
          `${located.toLocaleString("en")} with a line`)),
      make("div.pair", this.source.element, this.code.element),
      this.chain);
  }

  /** The item on the other side that stands for this one. */
  counterpart(item) {
    return item.pane === this.code ? item.frame?.line : item.own[0] ?? item.inlined[0];
  }

  onKey(pane, event) {
    if (hasModifier(event)) return;
    const current = pane.current;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity }[event.key];
    if (step) {
      const start = Math.max(0, pane.items.findIndex((item) => this.counterpart(item)));
      const index = current || !Number.isFinite(step) ? (current?.index ?? 0) + step : start;
      this.pick(pane.items[Math.max(0, Math.min(pane.items.length - 1, index))]);
    } else if (event.key === (pane === this.source ? "ArrowRight" : "ArrowLeft")) {
      (pane === this.source ? this.code : this.source).element.focus();
      this.pick(current && this.counterpart(current));
    } else if (event.key === "Escape") {
      this.picked?.row.removeAttribute("aria-selected");
      this.picked = null;
      this.point(null);
      this.onPick?.("");
    } else return;
    event.preventDefault();
  }

  /** Points at an item, and comes back to it when the mouse leaves. */
  pick(item) {
    if (!item) return;
    this.select(item);
    const line = item.pane === this.code ? item.frame?.line : item;
    if (line) this.onPick?.(`${line.file.path}:${line.number}`);
  }

  /** The same for "path:line", if the listing has it, without telling `onPick`. */
  pickPlace(place) {
    const [, path, number] = /^(.*):(\d+)$/.exec(place) ?? [];
    const line = this.files.find((file) => file.path === path)?.lines.get(Number(number));
    if (line?.row) this.select(line);
  }

  select(item) {
    this.picked?.row.removeAttribute("aria-selected");
    this.picked = item.pane.current = item;
    item.row.setAttribute("aria-selected", true);
    item.pane.element.setAttribute("aria-activedescendant", item.row.id);
    item.pane.reveal(item);
    this.point(item);
  }

  /** Brings a source line, or with none the source, into view and under the keys. */
  goTo(line) {
    this.element.scrollIntoView({ block: "nearest" });
    this.source.element.focus({ preventScroll: true });
    this.pick(line);
  }

  light(items, className) {
    for (const { row } of items) {
      row.classList.add(className);
      this.lit.push(row);
    }
  }

  point(item, follow = true) {
    if (item && item === this.pointed) return;
    this.pointed = item;
    for (const row of this.lit.splice(0)) row.classList.remove("lit", "related");
    if (!item) {
      fill(this.chain, make("p.hint", "Point at a line or an instruction, or use the arrow keys, to see its inline chain."));
      return;
    }
    const isInstruction = item.pane === this.code;
    const line = isInstruction ? item.frame?.line : item;
    this.light(line ? [line, ...line.own] : [item], "lit");
    if (!isInstruction) this.light(line.inlined, "related");
    const frames = isInstruction ? [item.frame] : (line.own.length ? line.own : line.inlined).map(({ frame }) => frame);
    const chains = this.distinctChains(frames.filter(Boolean));
    for (const chain of chains)
      this.light(chain.slice(1).map((frame) => frame.line).filter(Boolean), "related");
    fill(this.chain, chains.length > 0 ? this.chainView(chains) :
      make("p.hint", isInstruction ? "This instruction has no line." : "No instruction comes from this line."),
    line?.variables.size > 0 && this.variablesView(line));
    // It never shrinks, or the page would move under the pointer.
    this.chain.style.minHeight = `${this.chain.offsetHeight}px`;
    const other = this.counterpart(item);
    if (other && follow) other.pane.reveal(other);
  }

  /** Each frame with its callers, once for each path through the lines. */
  distinctChains(frames) {
    const chains = new Map();
    for (const innermost of new Set(frames)) {
      const chain = [];
      for (let frame = innermost; frame; frame = frame.caller) chain.push(frame);
      const key = chain.map((frame) => frame.line?.index).join();
      if (!chains.has(key)) chains.set(key, chain);
    }
    return [...chains.values()];
  }

  variablesView(line) {
    const variableView = (places) => {
      const hows = [...new Set(places.map(({ how }) => how))];
      return make(hows.join() === "optimised out" ? "div.variable.hint" : "div.variable",
        make("b", places[0].name), make("span.place", places[0].type), make("span.text", hows.join(", then ")));
    };
    return withAttributes(make("div.variables", [...line.variables.values()].map(variableView)),
      { role: "group", "aria-label": `Variables on line ${line.number}` });
  }

  chainView(chains) {
    const most = 20;
    const frameView = (frame, depth) => make("div.frame",
      make("span.name", depth > 0 && make("span.hint", "inlined in "), make("b", frame.name || "?")),
      make("span.place", `${baseName(frame.file.path)}:${frame.line?.number ?? 0}`, frame.column > 0 && `:${frame.column}`),
      make("span.text", frame.line ? frame.line.text : "(no line)"));
    return [
      chains.slice(0, most).map((chain) => make("div.frames", chain.map(frameView))),
      chains.length > most && make("p.hint", `and ${counted(chains.length - most, "more chain")}`),
    ];
  }
}

