// Joins the header, the filters, the grid and the open case.

const STATUS_FILTERS = [
  ["All", "", () => true],
  ["Failed", "fail", (result) => result.status === "fail"],
  ["Warnings", "warning", hasWarning],
  ["Known bugs", "known-bug", (result) => result.status === "known-bug"],
  ["Passed", "pass", (result) => result.status === "pass"],
];

function searchText(result) {
  result.searchText ??= [
    result.id,
    result.change && `changed:${result.change.split(" ").join("-")}`,
    ...result.findings.map((finding) => `${finding.check} ${firstLine(finding.message)}`),
    ...result.kernels.map((kernel) => kernel.name),
    ...(result.moved ?? []).map((move) => move.figure),
  ].join(" ").toLowerCase();
  return result.searchText;
}

class RunPage {
  constructor(run, cases) {
    this.run = run;
    this.cases = cases;
    this.hasStatus = () => true;
    this.grid = new Grid(byId("grid"), cases, (result) => this.open(result));
    this.fillHeader();
    this.fillFilters();
    fill(byId("summary"),
      run.upgrade && upgradeView(run.upgrade, (text) => this.search(text), (id) => this.openId(id)),
      run.pass_times && passTimesView(run.pass_times));
    byId("search").addEventListener("input", () => this.applyFilters());
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("hashchange", () => this.openLinked());
    this.applyFilters();
    this.openLinked();
    if (!this.grid.current)
      this.show(this.grid.neighbour(1, (result) => result.status === "fail") ?? this.grid.visible[0]);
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
  }

  fillFilters() {
    for (const [label, status, wanted] of STATUS_FILTERS) {
      const count = this.cases.filter(wanted).length;
      if (status && count === 0) continue;
      const content = [status && make(`span.square.${status}`), label, make("span.hint", count)];
      const choice = button("button", content, () => {
        for (const other of byId("statuses").children) other.setAttribute("aria-pressed", other === choice);
        this.hasStatus = wanted;
        this.applyFilters();
      });
      byId("statuses").append(withAttributes(choice, { "aria-pressed": !status }));
    }
  }

  applyFilters() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    this.grid.filter((result) => this.hasStatus(result) && words.every((word) => searchText(result).includes(word)));
    const shown = this.grid.visible.length;
    fill(byId("shown"), shown < this.cases.length && `${shown.toLocaleString("en")} of `, counted(this.cases.length, "case"));
  }

  search(text) {
    byId("search").value = text;
    this.applyFilters();
  }

  show(result) {
    if (!result) return;
    const hadFocus = byId("case").contains(document.activeElement);
    const { nodes, listing } = caseView(result, this.run);
    this.listing = listing;
    fill(byId("case"), nodes);
    this.grid.mark(result);
    if (hadFocus) document.querySelector("main").focus({ preventScroll: true });
  }

  /** Shows a case, and makes the page's address a link to it. */
  open(result) {
    if (!result) return;
    this.show(result);
    byId("case").scrollIntoView({ block: "start" });
    history.replaceState(null, "", `#${new URLSearchParams({ case: result.id })}`);
  }

  openId(id) {
    this.open(this.cases.find((result) => result.id === id));
  }

  openLinked() {
    this.openId(new URLSearchParams(location.hash.slice(1)).get("case"));
  }

  onKey(event) {
    const failed = (result) => result.status === "fail";
    const enterGrid = () => {
      this.grid.tabStop?.square.focus();
      this.open(this.grid.tabStop);
    };
    const actions = event.target === byId("search") ? { Enter: enterGrid, ArrowDown: enterGrid } : {
      "/": () => byId("search").select(),
      j: () => this.open(this.grid.neighbour(1)),
      k: () => this.open(this.grid.neighbour(-1)),
      n: () => this.open(this.grid.neighbour(1, failed)),
      p: () => this.open(this.grid.neighbour(-1, failed)),
      s: () => this.listing?.goTo(),
    };
    if (!actions[event.key] || hasModifier(event)) return;
    event.preventDefault();
    actions[event.key]();
  }
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const apply = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    fill(byId("theme"), dark ? "Light" : "Dark");
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  byId("theme").addEventListener("click", () => apply(root.dataset.theme !== "dark"));
}

function start() {
  setUpTheme();
  const run = readData("run", 0);
  const cases = Array.from({ length: run.cases }, (_, index) => ({ ...readData("case", index), index }));
  document.body.className = `${run.view}-view`;
  if (run.view === "run") {
    new RunPage(run, cases);
  } else {
    document.title = `karat: ${cases[0].id}`;
    fill(byId("case"), caseView(cases[0], run).nodes);
  }
}

start();
