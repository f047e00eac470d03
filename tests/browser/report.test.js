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
let page;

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

async function openReport(id) {
  await page.load(inWork("empty.html"));
  await page.load(`${inWork("report.html")}${id ? `#${new URLSearchParams({ case: id })}` : ""}`);
}

describe("the HTML report", () => {
  before(async () => {
    for (const name of ["fixtures", "karat.yaml"]) fs.cpSync(path.join(project, name), inWork(name), { recursive: true });
    fs.writeFileSync(inWork("empty.html"), "");
    karat(0, "update", "-q");
    edit("fixtures/debug/nested_calls.cl", "third * 2.0f", "third * third + x");
    edit("fixtures/types/half.cl", "size_t pos", "/* </script><img src=x onerror=document.title='owned'> */ size_t pos");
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
    await openReport("debug/nested_calls_with_source.cl@amdgpu-gfx1201.p32.O2.full");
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

  it("holds 5,000 cases", async (test) => {
    const run = JSON.parse(fs.readFileSync(inWork("report.json")));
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
