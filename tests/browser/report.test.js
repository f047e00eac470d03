// The HTML report in headless Chromium. KARAT names the binary; SCREENSHOTS, a folder for pictures.
const assert = require("node:assert");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { Page } = require("./chromium.js");

const project = path.resolve(__dirname, "../..");
const work = fs.mkdtempSync(path.join(os.tmpdir(), "karat-browser-"));
const inWork = (name) => path.join(work, name);
const failing = "debug/nested_calls.cl@amdgpu-gfx1201.p32.O2.lines";
const withSource = "debug/nested_calls_with_source.cl@amdgpu-gfx1201.p32.O2.full";
let page;

const extraFixtures = {
  "deep.cl": `//@ targets: amdgpu
float f0(float x) { return x * x; }
${[1, 2, 3, 4, 5].map((n) => `float f${n}(float x) { return f${n - 1}(x); }`).join("\n")}
kernel void deep(global float *cells) { cells[0] = f5(cells[1]); }
`,
  "refused.cl": `//@ targets: amdgpu
//@ cube-dim: 2048
//@ error: "units"
kernel void refused(global float *cells) { cells[0] = 1.0f; }
`,
  "swept.comp": `#version 450
//@ sweep: GAIN ${Array.from({ length: 60 }, (_, n) => `${n}.5`).join(" ")}
void main() {}
`,
  "typo.comp": "#version 450\nvoid main() {\n    float x = 1.0;\n}\n",
};

function karat(status, ...words) {
  const run = spawnSync(process.env.KARAT, words, { cwd: work, maxBuffer: 1 << 28 });
  assert.strictEqual(run.status, status, `${run.stdout}${run.stderr}`);
  return run.stdout;
}

function edit(name, old, replacement) {
  fs.writeFileSync(inWork(name), fs.readFileSync(inWork(name), "utf8").replace(old, replacement));
}

async function keep(name) {
  if (!process.env.SCREENSHOTS) return;
  fs.mkdirSync(process.env.SCREENSHOTS, { recursive: true });
  fs.writeFileSync(path.join(process.env.SCREENSHOTS, `${name}.png`), await page.screenshot());
}

// JavaScript would round an unbounded figure up past 64 bits.
const readResults = () => JSON.parse(fs.readFileSync(inWork("report.json")),
  (_, value) => (value > Number.MAX_SAFE_INTEGER ? "unbounded" : value));
const title = async () => (await page.texts("#case h2")).join();
const squares = async () => (await page.texts("#grid .square")).length;

async function openReport(id, width = 1440) {
  await page.resize(width);
  await page.load(inWork("empty.html"));
  await page.load(`${inWork("report.html")}${id ? `#${new URLSearchParams({ case: id })}` : ""}`);
}

describe("the HTML report", () => {
  before(async () => {
    for (const name of ["fixtures", "karat.yaml"]) fs.cpSync(path.join(project, name), inWork(name), { recursive: true });
    fs.writeFileSync(inWork("empty.html"), "");
    for (const [name, text] of Object.entries(extraFixtures)) fs.writeFileSync(inWork(`fixtures/debug/${name}`), text);
    karat(0, "update", "-q");
    edit("fixtures/debug/nested_calls.cl", "third * 2.0f", "third * third + x");
    edit("fixtures/types/half.cl", "size_t pos", "/* </script><img src=x onerror=document.title='owned'> */ size_t pos");
    edit("fixtures/debug/typo.comp", "1.0", "undeclared_name");
    karat(1, "run", "--html", "report.html", "--json", "report.json", "--listings");
    page = await Page.open(inWork("profile"));
  });

  after(async () => {
    await page?.close();
    fs.rmSync(work, { recursive: true, maxRetries: 5 });
    assert.deepStrictEqual(page.errors, []);
  });

  it("is one file, with a square for each case", async () => {
    await openReport();
    assert.deepStrictEqual(page.requests.filter((url) => !url.startsWith("data:")), [`file://${inWork("report.html")}`]);
    assert.strictEqual((await page.texts("#grid .square")).length, karat(0, "list").toString().trim().split("\n").length);
  });

  it("shows the diff and the figures that moved", async () => {
    await openReport(failing);
    const [text] = await page.texts("#case");
    assert.match(text, /instructions/);
    assert.match(text, /third \* 2\.0f[^]*third \* third \+ x/);
    await keep("diff");
  });

  it("lights the other side, and shows the inline chain", async () => {
    await openReport(withSource);
    await page.pointAt(".pane.source .row", "float y = x * x");
    assert.match((await page.texts(".pane.instructions .lit")).join(), /v_mul_f32/);
    assert.match((await page.texts(".chain"))[0], /square_third[^]*inlined in doubled[^]*inlined in nested_calls/);
    await keep("listing");
    await page.pointAt(".pane.instructions .row", "global_store");
    assert.match((await page.texts(".pane.source .lit")).join(), /output\[pos\]/);
  });

  it("puts a finding on its line", async () => {
    await openReport("faults/dual_issue.cl@amdgpu-gfx1100.p32.O2.lines");
    assert.match((await page.texts(".pane.source .row:has(.remark)")).join(), /t \* 2\.0f/);
  });

  it("works by keyboard", async () => {
    await openReport();
    await page.press("/", ..."rdna4");
    assert.strictEqual((await page.texts("#grid .square")).length, 2);
    await page.press("Enter", "j");
    assert.match(await page.evaluate("decodeURIComponent(location.hash)"), /rdna4.*p64/);
    await page.press("s", "ArrowDown", "ArrowRight");
    assert.ok(await page.evaluate("document.activeElement.matches('.pane.instructions')"));
  });

  it("filters by status, and follows a dark system", async () => {
    await page.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: "dark" }] });
    await openReport(failing);
    await page.evaluate("document.querySelectorAll('#statuses button')[1].click()");
    assert.deepStrictEqual(await page.texts("#grid .square:not(.fail)"), []);
    assert.strictEqual(await page.evaluate("document.documentElement.dataset.theme"), "dark");
    await keep("dark");
    await page.send("Emulation.setEmulatedMedia", { features: [] });
  });

  it("keeps markup in a source as text", async () => {
    await openReport("types/half.cl@nvptx-sm_90.p32.O2.lines");
    assert.match((await page.texts(".pane.source"))[0], /<\/script><img src=x/);
    assert.strictEqual(await page.evaluate("document.images.length"), 0);
  });

  it("shows any artifact", async () => {
    karat(0, "lines", path.join(project, "tests/data/faults/ptx-inline-chain/reference.ptx"), "--html", "one.html");
    await page.load(inWork("one.html"));
    await page.pointAt(".pane.instructions .row", "shr.s32");
    assert.match((await page.texts(".chain"))[0], /triple[^]*inlined in scale/);
    await keep("artifact");
  });

  it("opens on the causes, each of which narrows the grid to its cases", async () => {
    const { causes } = readResults();
    await openReport();
    assert.deepStrictEqual(await page.texts(".cause > summary .text"), causes.map(({ summary }) => summary));
    assert.strictEqual(await title(), "");
    await page.click(".cause button", "Show");
    assert.strictEqual(await squares(), causes[0].cases.length);
    await page.click(".cause button.path");
    assert.strictEqual(await title(), causes[0].example);
  });

  it("goes back to the last case and then to the causes", async () => {
    await openReport();
    await page.press("n");
    const first = await title();
    await page.press("n");
    assert.notStrictEqual(await title(), first);
    await page.back();
    assert.strictEqual(await title(), first);
    await page.back();
    assert.notDeepStrictEqual(await page.texts(".cause"), []);
  });

  it("says that a linked case is not there, and shows no other", async () => {
    await openReport("gone.cl@cpu");
    assert.deepStrictEqual(await page.texts("#case"), ["This report has no case gone.cl@cpu."]);
  });

  it("puts two cases side by side, and keeps the chosen line", async () => {
    await openReport(withSource, 1280);
    await page.click(".pane.source .row", "float y = x * x");
    await page.evaluate(`{ const choice = document.querySelector("#case select");
      choice.value = ${JSON.stringify(withSource.replace("amdgpu-gfx1201", "nvptx-sm_90"))};
      choice.dispatchEvent(new Event("change")); }`);
    assert.match((await page.texts("#case .instructions .lit")).join(), /v_mul_f32/);
    assert.match((await page.texts("#beside .instructions .lit")).join(), /mul\.(rn\.)?f32/);
    assert.ok(await page.inSight("document.querySelector('#beside h2')"));
    await keep("beside");
    await page.click("#beside .pane.source .row", "y / 3.0f");
    assert.match((await page.texts("#case [aria-selected]")).join(), /y \/ 3\.0f/);
    await page.click("#beside .title button", "Close");
    await page.press("j");
    assert.match((await page.texts("#case [aria-selected]")).join(), /y \/ 3\.0f/);
  });

  it("shows the variables that can be read on the chosen line", async () => {
    await openReport(withSource);
    await page.click(".pane.source .row", "y / 3.0f");
    assert.match((await page.texts(".variable")).join("\n"), /^yfloat(register|memory) /m);
    await page.click(".pane.source .row", "if (pos < len)");
    assert.deepStrictEqual((await page.texts(".variable b")).sort(), ["input", "len", "output", "pos"]);
  });

  it("hides empty columns, and keeps the names in view", async () => {
    await openReport(null, 1280);
    await page.click("#statuses button", "Warnings");
    const targets = await page.evaluate(`[...new Set([...document.querySelectorAll("#grid .square:not([hidden])")]
      .map((square) => /@(.*?)\\.p\\d/.exec(square.title)[1]))].sort()`);
    assert.deepStrictEqual(await page.texts("[role=columnheader]"), ["fixture", ...targets]);
    assert.ok(await page.inSight("document.querySelector('#grid .square:not([hidden])')"));
    await openReport(null, 390);
    await page.evaluate("document.getElementById('grid').scrollTo(1000, 0)");
    assert.ok(await page.inSight("document.querySelector('.fixture .name')"));
  });

  it("labels each square, and keeps the case's title in view", async () => {
    await openReport(failing, 1280);
    assert.deepStrictEqual(await page.texts("[role=row][aria-current] .setting"), ["O2 lines"]);
    assert.deepStrictEqual(await page.texts(".cell:has(.square + .square)"), []);
    await page.evaluate("document.querySelector('main').scrollTop = 900");
    assert.ok(await page.inSight("document.querySelector('#case h2')"));
  });

  it("labels a swept value whole, and names a fixture whose first row has scrolled away", async () => {
    await openReport(null, 1280);
    await page.press("/", ..."swept");
    assert.deepStrictEqual((await page.texts(".setting")).slice(0, 2), ["GAIN=0.5", "GAIN=1.5"]);
    await page.evaluate(`document.getElementById("grid").scrollTop = 300;
      new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))`);
    assert.strictEqual((await page.texts("[role=columnheader]"))[0], "debug/swept.comp");
  });

  it("opens with the first failure in sight", async () => {
    await openReport(null, 1280);
    assert.ok(await page.inSight("document.querySelector('#grid .square.fail')"));
  });

  it("shows the whole of a long inline chain", async () => {
    for (const width of [390, 1440]) {
      await openReport("debug/deep.cl@amdgpu-gfx1201.p32.O2.lines", width);
      await page.click(".pane.source .row", "x * x");
      assert.strictEqual((await page.texts(".frame")).length, 7);
      assert.ok(await page.evaluate(`{ const box = document.querySelector(".chain");
        box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth }`), `at ${width}`);
    }
  });

  it("searches paths, statuses and diffs, and a click on a fixture follows the search", async () => {
    const { failed } = readResults();
    for (const [words, count] of [["fixtures/debug/deep.cl", 1], ["failed debug/", failed], ["third*third+x", 0],
      ["third + x; cpu-aarch64", 2]]) {
      await openReport();
      await page.press("/", ...words);
      assert.strictEqual(await squares(), count, words);
    }
    await openReport();
    await page.press("/", ..."nested_calls.cl@nvptx");
    await page.click(".fixture");
    assert.match(await title(), /@nvptx/);
  });

  it("keeps the filter, the search and the theme over a reload", async () => {
    await openReport();
    await page.click("#statuses button", "Failed");
    await page.click("#theme");
    await page.press("/", ..."nvptx");
    await page.reload();
    assert.strictEqual(await squares(), 4);
    assert.strictEqual(await page.evaluate("document.documentElement.dataset.theme"), "dark");
  });

  it("shows the source of a refused case and of a compile error", async () => {
    await openReport("debug/refused.cl@amdgpu-gfx1201.p32.O2.lines");
    assert.doesNotMatch((await page.texts("#case"))[0], /--listings/);
    assert.match((await page.texts(".pane.source"))[0], /kernel void refused/);
    await openReport("debug/typo.comp@spirv-vulkan1.2.p32.O2.lines");
    assert.match((await page.texts(".pane.source .row:has(.remark)")).join(), /float x = undeclared_name/);
  });

  it("shows a warning with no line in the listing", async () => {
    const run = readResults();
    const result = run.cases.find(({ id }) => id === withSource);
    result.findings.push({ check: "unlocated", severity: "warning", message: "about the whole file", file: null, line: null });
    fs.writeFileSync(inWork("warned.json"), JSON.stringify(run));
    karat(1, "merge", "warned.json", "--html", "warned.html");
    await page.load(`${inWork("warned.html")}#${new URLSearchParams({ case: withSource })}`);
    assert.match((await page.texts(".pane.source .remark")).join(), /about the whole file/);
  });

  it("counts the same passes in the header and the filter", async () => {
    await openReport();
    await page.click("#statuses button", "Passed");
    assert.strictEqual(await squares(), parseInt((await page.texts("#verdict"))[0], 10));
  });

  it("keeps the focus on screen and mnemonics whole in a narrow window", async () => {
    await openReport(null, 390);
    for (const key of ["/", "Enter", "ArrowDown", "j", "n", "s", "j", "/"]) {
      await page.press(key);
      assert.ok(await page.inSight("document.activeElement"), key);
    }
    await openReport("faults/dual_issue.cl@amdgpu-gfx1100.p32.O2.lines", 390);
    assert.ok(await page.evaluate(
      "[...document.querySelectorAll('.instructions .row b')].every((word) => word.getClientRects().length === 1)"));
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  });

  it("fits the window at each width", async () => {
    for (const width of [390, 1280, 1920])
      for (const [name, id] of [["causes", null], ["case", failing], ["listing", withSource]]) {
        await openReport(id, width);
        if (id === withSource) await page.click(".pane.source .row", "y / 3.0f");
        assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), `${name} at ${width}`);
        if (id) await page.evaluate("document.querySelector('main').scrollIntoView()");
        await keep(`${name}-${width}`);
      }
  });

  it("holds 5,000 cases", async (test) => {
    const run = readResults();
    run.cases = Array.from({ length: 5000 }, (_, index) => {
      const model = run.cases[index % run.cases.length];
      const folder = `copy${Math.floor(index / run.cases.length)}/`;
      return { ...model, id: folder + model.id, fixture: folder + model.fixture };
    });
    fs.writeFileSync(inWork("many.json"), JSON.stringify(run));
    karat(1, "merge", "many.json", "--html", "many.html");
    const started = Date.now();
    await page.load(inWork("many.html"));
    assert.strictEqual((await page.texts("#grid .square")).length, 5000);
    test.diagnostic(`opened in ${Date.now() - started} ms`);
    await page.press("/", ..."copy7/ rdna4");
    assert.strictEqual((await page.texts("#grid .square")).length, 2);
  });
});
