// What the report opens on: the causes, an upgrade's summary and the pass times.

/** `actions` has openId(id), showCause(number) and search(text). */
function causeView(cause, index, actions) {
  const openAtFirst = 5;
  const view = make("details.card.cause",
    make("summary", make("span.badge.fail", cause.cases.length.toLocaleString("en")), make("span.code.text", cause.summary)));
  const addExample = () => {
    if (!view.open || view.children.length > 1) return;
    append(view, [make("div.example",
      make("div.lead",
        button("button", `Show ${counted(cause.cases.length, "case")}`, () => actions.showCause(index + 1)),
        make("span.hint", "example"),
        button("button.path", cause.example, () => actions.openId(cause.example))),
      cause.message && make("pre.code.scroll", cause.message),
      cause.differences.filter((difference) => difference.diff).map(diffView))]);
  };
  view.open = index < openAtFirst;
  addExample();
  view.addEventListener("toggle", addExample);
  return view;
}

function upgradeView(upgrade, actions) {
  const tools = upgrade.tools.map(({ tool, before, after }) => `${tool} ${before} \u2192 ${after}`);
  const view = make("details.card.upgrade",
    make("summary", make("strong", "The toolchain has changed"), make("span.path", tools.join(", ")),
      make("span.better", `${upgrade.helped} helped`), make("span.worse", `${upgrade.hurt} hurt`)),
    make("div.changes", upgrade.changes.map(({ change, cases }) =>
      button("button", `${change}: ${counted(cases.length, "case")}`, () => actions.search(changeTag(change))))),
    upgrade.figures.length > 0 && table(["figure", "where it moved", "helped", "hurt"],
      upgrade.figures.map((figure) => [figure.figure, movement(figure), figure.helped, figure.hurt])),
    upgrade.worst.length > 0 && table(["the worst", "kernel", "figure", ""],
      upgrade.worst.map((move) =>
        [button("button.path", move.id, () => actions.openId(move.id)), move.kernel, move.figure, movement(move)])));
  view.open = true;
  return view;
}

function passTimesView(times) {
  return make("details.card.times", make("summary", make("strong", "Pass times")),
    table(["pass", "stage", "ms", "runs"],
      times.map((time) => [time.pass, time.stage, (time.seconds * 1000).toFixed(2), time.runs])));
}

function overview(run, actions) {
  return [
    run.upgrade && upgradeView(run.upgrade, actions),
    run.causes.length > 0 &&
      make("h2", `${counted(run.failed, "failure")} ${run.failed === 1 ? "has" : "have"} ${counted(run.causes.length, "cause")}`),
    run.causes.map((cause, index) => causeView(cause, index, actions)),
    run.pass_times && passTimesView(run.pass_times),
  ];
}

