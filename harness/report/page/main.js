// Joins the header, the filters, the grid, the overview and the open cases.

const hasFailed = (result) => result.status === "fail";

// As in the header and on the terminal, a known bug counts as passed.
const STATUS_FILTERS = [
  ["All", "", () => true],
  ["Failed", "fail", hasFailed],
  ["Warnings", "warning", hasWarning],
  ["Known bugs", "known-bug", (result) => result.status === "known-bug"],
  ["Passed", "pass", (result) => !hasFailed(result)],
];

function searchText(result) {
  result.searchText ??= [
    result.id,
    result.status,
    STATUS_LABELS[result.status],
    result.change && changeTag(result.change),
    ...result.findings.map((finding) => `${finding.severity} ${finding.check} ${placeOf(finding)} ${finding.message}`),
    ...(result.differences ?? []).map((difference) => `${difference.path} ${difference.diff ?? ""}`),
    ...result.kernels.map((kernel) => kernel.name),
    ...(result.moved ?? []).map((move) => move.figure),
    ...result.sources,
  ].join(" ").toLowerCase();
  return result.searchText;
}

class RunPage {
  constructor(run, cases) {
    this.run = run;
    this.cases = cases;
    this.caseOfId = new Map(cases.map((result) => [result.id, result]));
    this.listings = [];
    this.grid = new Grid(byId("grid"), cases, (result, event) =>
      event.shiftKey && this.grid.current ? this.go({ beside: result.id }) : this.open(result, event));
    this.fillHeader();
    this.fillFilters();
    fill(byId("summary"), overview(run, this));
    byId("search").addEventListener("input", () => this.filterBy({ search: byId("search").value }));
    byId("cause").addEventListener("click", () => this.filterBy({ cause: "" }));
    byId("causes").addEventListener("click", () => this.showCauses());
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("popstate", () => this.followAddress());
    this.followAddress();
    if (!this.grid.current) this.grid.reveal(this.grid.visible.find(hasFailed));
  }

  fillHeader() {
    const { run } = this;
    const verdict = `${run.passed} passed, ${run.failed} failed`;
    document.title = `karat: ${verdict}`;
    fill(byId("verdict"), make(run.failed > 0 ? "b.worse" : "b.better", verdict), make("span.hint",
      run.not_run > 0 && `, ${run.not_run} not run`,
      run.shard_count > 1 && ` in shard ${run.shard}/${run.shard_count}`,
      ` in ${run.seconds.toFixed(1)} s`));
    fill(byId("tools"), Object.entries(run.toolchain).map(([tool, version]) => make("span", `${tool} ${version}`)));
    fill(byId("causes"), counted(run.causes.length, "cause")).hidden = run.causes.length === 0;
  }

  fillFilters() {
    for (const [label, status, wanted] of STATUS_FILTERS) {
      const count = this.cases.filter(wanted).length;
      if (status && count === 0) continue;
      const content = [status && make(`span.square.${status}`), label, make("span.hint", count)];
      byId("statuses").append(withAttributes(button("button", content, () => this.filterBy({ status })), { value: status }));
    }
  }

  followAddress() {
    byId("search").value = address.get("search");
    this.applyFilters();
    this.show();
  }

  filterBy(changes) {
    address.set(changes);
    this.applyFilters();
  }

  applyFilters() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const [, status, hasStatus] = STATUS_FILTERS.find(([, name]) => name === address.get("status")) ?? STATUS_FILTERS[0];
    const cause = this.run.causes[address.get("cause") - 1];
    const ids = cause && new Set(cause.cases);
    this.grid.filter((result) =>
      hasStatus(result) && (!ids || ids.has(result.id)) && words.every((word) => searchText(result).includes(word)));
    for (const choice of byId("statuses").children) choice.setAttribute("aria-pressed", choice.value === status);
    fill(byId("cause"), "\u00d7 ", cause?.summary).hidden = !cause;
    const shown = this.grid.visible.length;
    fill(byId("shown"), shown < this.cases.length && `${shown.toLocaleString("en")} of `, counted(this.cases.length, "case"));
  }

  search(text) {
    byId("search").value = text;
    this.filterBy({ search: text });
  }

  showCause(number) {
    byId("search").value = "";
    this.filterBy({ cause: number, search: "", status: "" });
    byId("cause").focus();
  }

  showCauses() {
    this.go({ case: "", beside: "" });
  }

  /** The other cases of the fixture, to put one beside the open case. */
  besideChoice(result) {
    const others = result.row.fixtureCases.filter((other) => other !== result && other.key);
    const choice = make("select", withAttributes(make("option", "Compare with\u2026"), { value: "" }),
      others.map((other) => withAttributes(make("option", other.key), { value: other.id })));
    choice.addEventListener("change", () => this.go({ beside: choice.value }));
    return others.length > 0 && withAttributes(choice, { "aria-label": "Compare with another case" });
  }

  /** Fills `element` with the case of that id, if there is an id. */
  showIn(element, id, makeControl) {
    const result = this.caseOfId.get(id);
    element.hidden = !id;
    if (!result) {
      fill(element, id && make("p.card.missing", "This report has no case ", make("code", id), "."));
      return;
    }
    const { nodes, listing } = caseView(result, this.run, makeControl(result));
    fill(element, nodes);
    if (listing) this.listings.push(listing);
  }

  show() {
    const main = document.querySelector("main");
    const hadFocus = main.contains(document.activeElement);
    const id = address.get("case") || (this.run.causes.length === 0 ? this.grid.visible[0]?.id : "");
    const beside = id && address.get("beside");
    this.listings = [];
    byId("summary").hidden = id && this.run.causes.length > 0;
    document.body.classList.toggle("comparing", Boolean(beside));
    this.showIn(byId("case"), id, (result) => !beside && this.besideChoice(result));
    this.showIn(byId("beside"), beside, () => button("button", "Close", () => this.go({ beside: "" })));
    shareChosenLine(this.listings);
    this.grid.mark(this.caseOfId.get(id));
    main.scrollTop = 0;
    if (hadFocus) main.focus({ preventScroll: true });
  }

  /** In a narrow window the case is below the grid, and the focus must stay in sight. */
  go(changes, byKey = false) {
    address.go(changes);
    this.show();
    if (!matchMedia("(max-width: 900px)").matches || (byKey && this.grid.hasFocus())) return;
    document.querySelector("main").focus({ preventScroll: true });
    document.querySelector("main").scrollIntoView({ block: "start" });
  }

  open(result, event) {
    if (result) this.go({ case: result.id }, event instanceof KeyboardEvent);
  }

  openId(id) {
    this.go({ case: id });
  }

  onKey(event) {
    const move = (direction, wanted) => () => this.open(this.grid.neighbour(direction, wanted), event);
    const enterGrid = () => {
      this.grid.tabStop?.square.focus();
      this.open(this.grid.tabStop, event);
    };
    const actions = event.target === byId("search") ? { Enter: enterGrid, ArrowDown: enterGrid } : {
      "/": () => {
        byId("search").focus();
        byId("search").select();
      },
      j: move(1),
      k: move(-1),
      n: move(1, hasFailed),
      p: move(-1, hasFailed),
      c: () => this.showCauses(),
      s: () => this.listings[0]?.goTo(),
    };
    if (!actions[event.key] || hasModifier(event) || event.target.matches("select")) return;
    event.preventDefault();
    actions[event.key]();
  }
}

/** Picks the address's line in each listing, and from then on any that is picked in one of them. */
function shareChosenLine(listings) {
  for (const listing of listings) listing.pickPlace(address.get("line"));
  for (const listing of listings)
    listing.onPick = (place) => {
      address.set({ line: place });
      for (const other of listings) if (other !== listing) other.pickPlace(place);
    };
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = ["dark", "light"].find((theme) => theme === address.get("theme"));
  const apply = () => {
    const dark = chosen ? chosen === "dark" : system.matches;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    fill(byId("theme"), dark ? "Light" : "Dark");
    if (chosen) address.set({ theme: chosen });
  };
  apply();
  system.addEventListener("change", apply);
  addEventListener("popstate", apply);
  byId("theme").addEventListener("click", () => {
    chosen = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    apply();
  });
}

function start() {
  setUpTheme();
  const run = readData("run", 0);
  const cases = Array.from({ length: run.cases }, (_, index) => ({ ...readData("case", index), index }));
  document.body.className = `${run.view}-view`;
  if (run.view === "run") {
    new RunPage(run, cases);
  } else {
    const { nodes, listing } = caseView(cases[0], run);
    document.title = `karat: ${cases[0].id}`;
    fill(byId("case"), nodes);
    shareChosenLine([listing]);
  }
}

start();
