// Building the page. Strings become text nodes, never markup.

const byId = (id) => document.getElementById(id);

/** A piece of the data that html.c wrote, or null. */
function readData(kind, index) {
  const holder = byId(`${kind}-${index}`);
  return holder ? JSON.parse(holder.textContent) : null;
}

/** Spells out control characters, which a browser would drop or obey. */
const printable = (text) =>
  String(text).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0).toString(16).padStart(2, "0");
    return (code.length > 2 ? "\\u" : "\\x") + code;
  });

/** Appends nodes, text and arrays of them; null, undefined and false are left out. */
function append(parent, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    else if (child instanceof Node) parent.append(child);
    else if (child != null && child !== false) parent.append(printable(child));
  }
  return parent;
}

/** `make("td.number", "12")` */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return append(element, children);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  return append(parent, children);
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function button(selector, label, onClick) {
  const element = make(selector, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

function table(headings, rows) {
  const cell = (tag) => (value) => make(tag, value);
  return make("div.table",
    make("table",
      make("thead", make("tr", headings.map(cell("th")))),
      make("tbody", rows.map((row) => make("tr", row.map(cell("td")))))));
}

/** Groups rows in blocks that the browser lays out only when they come into view. */
function inBlocks(rows) {
  const size = 100;
  if (rows.length <= 5 * size) return rows;
  const blocks = [];
  for (let start = 0; start < rows.length; start += size)
    blocks.push(make("div.block", rows.slice(start, start + size)));
  return blocks;
}

/** The list under `key` in a Map, which it adds if there is none. */
function listAt(map, key) {
  if (!map.has(key)) map.set(key, []);
  return map.get(key);
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const firstLine = (text) => text.split("\n", 1)[0];
const splitLines = (text) => text.replace(/\n$/, "").split("\n");
const placeOf = (finding) => (finding.file ?? "") + (finding.file && finding.line ? `:${finding.line}` : "");
const changeTag = (change) => `changed:${change.replaceAll(" ", "-")}`;
const findingLevel = (finding) => (finding.known ? "known-bug" : finding.severity);
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

