// A unified diff, side by side.

/** Rows of {hunk} or {before, after}; a side is {number, text} or undefined. */
function pairDiffLines(diff) {
  const rows = [];
  let removed = [];
  let added = [];
  let before = 0;
  let after = 0;
  const flush = () => {
    for (let i = 0; i < Math.max(removed.length, added.length); i++)
      rows.push({ before: removed[i], after: added[i], changed: true });
    removed = [];
    added = [];
  };
  for (const line of splitLines(diff)) {
    const text = line.slice(1);
    if (line[0] === "-") removed.push({ number: before++, text });
    else if (line[0] === "+") added.push({ number: after++, text });
    else {
      flush();
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (line[0] !== " ") rows.push({ hunk: line });
      else rows.push({ before: { number: before++, text }, after: { number: after++, text } });
    }
  }
  flush();
  return rows;
}

/** `text`, with the words marked between those that it shares with `other` at each end. */
function markChange(text, other) {
  const [words, others] = [text, other].map((side) => side.match(/\w+|\s+|[^]/gu) ?? []);
  const most = Math.min(words.length, others.length);
  let start = 0;
  let end = 0;
  while (start < most && words[start] === others[start]) start++;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const part = (from, to) => words.slice(from, to).join("");
  const stop = words.length - end;
  return [part(0, start), start < stop && make("mark", part(start, stop)), part(stop)];
}

function diffRow(row) {
  if (row.hunk !== undefined) return make("div.hunk", row.hunk);
  const side = (own, other, tag) => {
    if (!own) return make("div.side.absent");
    const text = row.changed && other ? markChange(own.text, other.text) : own.text;
    return make(row.changed ? `${tag}.side` : "div.side",
      make("span.number", own.number), make("span.text", text));
  };
  return make("div.pair", side(row.before, row.after, "del"), side(row.after, row.before, "ins"));
}

function diffView(difference) {
  const firstRows = 1000;
  const rows = pairDiffLines(difference.diff);
  const count = (side) => rows.filter((row) => row.changed && row[side]).length;
  const body = make("div.code.scroll", inBlocks(rows.slice(0, firstRows).map(diffRow)));
  if (rows.length > firstRows) {
    const showRest = (event) => {
      event.target.remove();
      append(body, inBlocks(rows.slice(firstRows).map(diffRow))).focus();
    };
    body.append(button("button.more", `Show ${counted(rows.length - firstRows, "more row")}`, showRest));
  }
  const label = `${difference.kind}: the golden on the left, the output on the right`;
  const view = make("details.card.diff",
    make("summary",
      make("strong", difference.kind),
      make("span.path", difference.path),
      make("span.worse", `\u2212${count("before")}`),
      make("span.better", `+${count("after")}`)),
    make("div.pair.captions", make("span", "golden"), make("span", "actual")),
    withAttributes(body, { tabindex: 0, role: "group", "aria-label": label }));
  view.open = true;
  return view;
}

