// One case: what moved, what was found, the differences, the listing and the kernels.

const STATUS_LABELS = { pass: "passed", fail: "failed", "known-bug": "known bug" };

// In the results, a figure with no bound is the largest 64-bit number.
const figureText = (value) => (value > Number.MAX_SAFE_INTEGER ? "unbounded" : value ?? "unknown");

/** "24 → 40", coloured: more is better for a coverage, and less for every other figure. */
function movement({ figure, before, after }) {
  const comparable = typeof before === "number" && typeof after === "number" && before !== after;
  const worse = String(figure).endsWith("_coverage") ? after < before : after > before;
  return make(!comparable ? "span" : worse ? "span.worse" : "span.better",
    `${figureText(before)} \u2192 ${figureText(after)}`);
}

function movedView(moved) {
  const severalKernels = new Set(moved.map((move) => move.kernel)).size > 1;
  return withAttributes(make("ul.moved", moved.map((move) =>
    make("li.card", make("span.hint", severalKernels && `${move.kernel}: `, move.figure),
      movement(move)))), { "aria-label": "Resource figures that moved" });
}

function findingView(finding, listing) {
  const line = listing?.lineOf(finding);
  const place = placeOf(finding);
  const details = finding.message.slice(firstLine(finding.message).length + 1);
  return make(`li.card.finding.${findingLevel(finding)}`,
    make("div.lead",
      make("b", finding.known && "known bug: ", finding.check),
      make("span.message", firstLine(finding.message)),
      line ? button("button.path", place, () => listing.goTo(line)) : make("span.path", place)),
    details && make("pre.code.scroll", details));
}

function commandView(label, command) {
  if (!command) return null;
  const code = make("code", command);
  const copy = button("button", "Copy", async () => {
    getSelection().selectAllChildren(code);
    // A page served over plain HTTP has no clipboard; the selection is then the user's to copy.
    const copied = await navigator.clipboard?.writeText(command).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected";
  });
  return make("div.command", make("span.hint", label), code, copy);
}

/** Every figure that some kernel has, so that a new one needs no change here. */
function kernelsView(kernels) {
  const isFigure = (value) => typeof value === "number" ||
    (Array.isArray(value) && value.length > 0 && value.every((part) => typeof part !== "object"));
  const flat = kernels.map((kernel) => ({ ...kernel, ...kernel.figures }));
  const keys = [...new Set(flat.flatMap((kernel) => Object.keys(kernel).filter((key) => isFigure(kernel[key]))))];
  const cell = (value, key) => Array.isArray(value) ? value.join(key === "cube_dim" ? " \u00d7 " : ", ") : figureText(value);
  return make("section.card.kernels",
    table(["kernel", ...keys], flat.map((kernel) => [kernel.name, ...keys.map((key) => cell(kernel[key], key))])));
}

/** Returns the case's nodes, and its Listing if the report has one. `control` goes in its title. */
function caseView(result, run, control) {
  const data = readData("listing", result.index);
  const listing = data && new Listing(data, result.findings, result.fixture);
  const diffs = (result.differences ?? []).filter((difference) => difference.diff);
  // A diff says all that its finding does, unless the finding has more to tell.
  const saidByDiff = (finding) => finding.check === "golden" && !finding.known &&
    diffs.some(({ kind, path }) => path === finding.file && kind !== "passes" && kind !== "digest");
  const findings = result.findings.filter((finding) => !saidByDiff(finding));
  const isRun = run.view === "run";
  const nodes = [
    make("div.title",
      isRun && make(`span.badge.${result.status}`, STATUS_LABELS[result.status]),
      make("h2", result.key ? [result.id.slice(0, -result.key.length), make("span.key", result.key)] : result.id),
      isRun && make("span.hint", `${Math.round(result.seconds * 1000)} ms`),
      control),
    result.moved?.length > 0 && movedView(result.moved),
    findings.length > 0 && make("ul.findings", findings.map((finding) => findingView(finding, listing))),
    diffs.map(diffView),
    (result.repeat || result.accept) &&
      make("div.commands", commandView("repeat", result.repeat), commandView("accept", result.accept)),
    listing?.element,
    !listing && result.kernels.length > 0 && !run.has_listings &&
      make("p.note", "To see source and instructions in a merged report, run the shards with --listings."),
    result.kernels.length > 0 && kernelsView(result.kernels),
  ];
  return { nodes, listing };
}

