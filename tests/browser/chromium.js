// Just enough of the DevTools protocol, over a pipe, to drive one page of headless Chromium.
const { spawn } = require("node:child_process");
const { once } = require("node:events");

class Page {
  static async open(profile) {
    const page = new Page(profile);
    const { targetId } = await page.send("Target.createTarget", { url: "about:blank" });
    ({ sessionId: page.session } = await page.send("Target.attachToTarget", { targetId, flatten: true }));
    for (const domain of ["Page", "Runtime", "Network"]) await page.send(`${domain}.enable`);
    await page.resize(1440);
    return page;
  }

  constructor(profile) {
    this.process = spawn("chromium", ["--headless", "--no-sandbox", "--remote-debugging-pipe",
      "--disable-background-networking", `--user-data-dir=${profile}`],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.waiting = new Map();
    this.errors = [];
    this.requests = [];
    this.sent = 0;
    let pending = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (pending + text).split("\0");
      pending = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  receive(message) {
    if (message.method === "Runtime.exceptionThrown") this.errors.push(message.params.exceptionDetails);
    if (message.method === "Network.requestWillBeSent") this.requests.push(message.params.request.url);
    this.waiting.get(message.id ?? message.method)?.(message);
  }

  async send(method, params = {}) {
    const id = ++this.sent;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
    const reply = await new Promise((resolve) => this.waiting.set(id, resolve));
    if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
    return reply.result;
  }

  async load(path) {
    this.requests = [];
    const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.navigate", { url: `file://${path}` });
    await loaded;
  }

  async reload() {
    const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.reload");
    await loaded;
  }

  back() {
    return this.evaluate("new Promise((resolve) => { addEventListener('popstate', () => resolve()); history.back(); })");
  }

  resize(width, height = 860) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /** Clicks the first element that matches, has the text and is not hidden. */
  click(selector, text = "") {
    return this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
      .find((node) => !node.closest("[hidden]") && node.textContent.includes(${JSON.stringify(text)})).click()`);
  }

  /** Whether the middle of the element that the expression gives is on screen, with nothing over it. */
  inSight(expression) {
    return this.evaluate(`{
      const node = ${expression};
      const box = node.getBoundingClientRect();
      const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
      node.contains(document.elementFromPoint((box.left + box.right) / 2, y)) }`);
  }

  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** The text of each element that matches and is not hidden. */
  texts(selector) {
    return this.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})]
      .filter((node) => !node.closest("[hidden]")).map((node) => node.textContent)`);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length === 1 ? key : undefined });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  /** Moves the mouse to the first element that matches and has the text. */
  async pointAt(selector, text) {
    const [x, y] = await this.evaluate(`{
      const node = [...document.querySelectorAll(${JSON.stringify(selector)})]
        .find((node) => node.textContent.includes(${JSON.stringify(text)}));
      node.scrollIntoView({ block: "nearest" });
      const box = node.getBoundingClientRect();
      [box.left + 60, box.top + 5] }`);
    await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  }

  async screenshot() {
    return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
  }

  async close() {
    this.session = undefined;
    this.send("Browser.close");
    await once(this.process, "exit");
  }
}

module.exports = { Page };
