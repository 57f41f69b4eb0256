"use strict";

function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  // Python rounds a half to the even number.
  const exact = share * 100, near = Math.round(exact);
  return `${Math.abs(exact - near) === 0.5 && near % 2 ? near - 1 : near}%`;
}

function* positions(ranges) {
  for (const [first, end] of ranges) for (let at = first; at < end; at++) yield at;
}

// The library's rule: drop sources and short passages, set reused quotations aside, then credit
// each word to one source, largest first and the author's own last.
function score(data, isTicked, minWords, countQuotes) {
  const inQuotes = new Set(positions(data.quotes));
  let kept = data.passages.filter((passage) => isTicked[passage.source] && passage.length >= minWords);
  const quoted = new Set();
  for (const passage of kept) for (const word of positions(passage.words)) if (inQuotes.has(word)) quoted.add(word);
  if (!countQuotes) {
    kept = kept.filter((passage) => {
      const left = [...positions(passage.words)].filter((word) => !quoted.has(word)).length;
      return left === passage.length || left > data.leadIn;
    });
  }
  const covers = data.sources.map(() => []);
  for (const passage of kept) {
    for (const word of positions(passage.words)) if (countQuotes || !quoted.has(word)) covers[passage.source].push(word);
  }
  const credited = new Uint8Array(data.positions), adds = covers.map((cover) => cover.length);
  const waiting = new Set(covers.keys()), order = [];
  const precedes = (x, y) =>
    (data.sources[x].last - data.sources[y].last || adds[y] - adds[x] || data.sources[x].tie - data.sources[y].tie) < 0;
  while (waiting.size) {
    const best = [...waiting].reduce((x, y) => (precedes(x, y) ? x : y));
    const fresh = covers[best].filter((word) => !credited[word]);
    if (fresh.length === adds[best]) {
      for (const word of fresh) credited[word] = 1;
      waiting.delete(best);
      order.push(best);
    }
    adds[best] = fresh.length;
  }
  const words = data.counted - (countQuotes ? 0 : quoted.size);
  return { kept, order, adds, words, covers: covers.map((cover) => cover.length), quoted: countQuotes ? quoted.size : 0 };
}

function setUp(article) {
  const panel = article.querySelector("aside");
  if (!panel) return;
  const data = JSON.parse(article.querySelector("script").textContent);
  const rows = [...article.querySelectorAll(".source")];
  const segments = [...article.querySelector(".text").children];
  const cards = [...panel.querySelectorAll(".passage")];
  const control = (name) => article.querySelector(`[name="${name}"]`);
  const show = (name, text) => article.querySelectorAll(`[data-show="${name}"]`).forEach((e) => (e.textContent = text));
  const original = article.querySelector('[data-show="similarity"]').textContent;
  let inOrder = [], owners = [], chosen = null;

  function update() {
    const ticked = rows.map((row) => row.querySelector("input").checked);
    const minWords = control("short").checked ? 0 : Number(control("length").value);
    const countQuotes = control("quotes")?.checked ?? true;
    const result = score(data, ticked, minWords, countQuotes);
    const share = (words) => (result.words ? percent(words / result.words) : "–");
    const total = (counts) => counts.reduce((sum, count) => sum + count, 0);
    show("similarity", share(total(result.adds)));
    show("words", `${result.words.toLocaleString("en")} word${result.words === 1 ? "" : "s"}`);
    show("quoted", share(result.quoted));
    show("own", share(total(result.adds.filter((_, source) => data.sources[source].last))));
    show("adjusted", `Adjusted on this page. With everything counted it is ${original}.`);
    article.querySelector('[data-show="adjusted"]').hidden = ticked.every(Boolean) && !minWords && countQuotes;
    rows.forEach((row, source) => {
      row.cells[1].textContent = share(result.covers[source]);
      row.cells[2].textContent = share(result.adds[source]);
    });
    paint(result);
    if (chosen && !inOrder.includes(chosen)) choose(null);
  }

  function paint({ kept, order }) {
    const rank = new Map(order.map((source, place) => [source, place]));
    const byRank = [...kept].sort((x, y) => rank.get(x.source) - rank.get(y.source));
    inOrder = [...byRank].sort((x, y) => x.segments[0][0] - y.segments[0][0]);
    owners = segments.map(() => null);
    for (const passage of byRank) for (const at of positions(passage.segments)) owners[at] ??= passage;
    segments.forEach((segment, at) => {
      if (segment.classList.contains("aside")) owners[at] = null;
      const owner = owners[at], starts = owner && owner !== owners[at - 1];
      segment.classList.remove("reused", ...Array.from({ length: 8 }, (_, colour) => `c${colour}`));
      if (owner) segment.classList.add("reused", `c${(owner.source + 1) % 8}`);
      const attributes = { "data-source": owner?.source + 1, tabindex: 0, role: "button" };
      for (const [name, value] of Object.entries(attributes)) {
        if (starts) segment.setAttribute(name, value);
        else segment.removeAttribute(name);
      }
    });
    const active = new Set(kept);
    cards.forEach((card, at) => card.classList.toggle("off", !active.has(data.passages[at])));
  }

  function choose(passage, scroll) {
    chosen = passage ?? null;
    const marked = new Set(chosen ? positions(chosen.segments) : []);
    segments.forEach((segment, at) => segment.classList.toggle("chosen", marked.has(at)));
    cards.forEach((card, at) => card.classList.toggle("chosen", data.passages[at] === chosen));
    panel.classList.toggle("open", Boolean(chosen));
    panel.scrollTop = 0;
    show("position", chosen ? `${inOrder.indexOf(chosen) + 1} of ${inOrder.length}` : "");
    if (chosen && scroll) segments[chosen.segments[0][0]].scrollIntoView({ block: "start" });
  }

  function step(among, by) {
    const at = among.indexOf(chosen);
    choose(among.at(at < 0 && by < 0 ? -1 : (at + by) % among.length), true);
  }

  segments.forEach((segment, at) => {
    segment.addEventListener("click", () => owners[at] && choose(owners[at]));
    segment.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(owners[at]);
    });
  });
  rows.forEach((row, source) => {
    const ofSource = () => inOrder.filter((passage) => passage.source === source);
    row.querySelector("button")?.addEventListener("click", () => step(ofSource(), 1));
  });
  control("next").addEventListener("click", () => step(inOrder, 1));
  control("previous").addEventListener("click", () => step(inOrder, -1));
  control("close").addEventListener("click", () => choose(null));
  article.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
  article.addEventListener("input", update);
  panel.classList.add("live");
  update();
  if (matchMedia("(min-width: 52rem)").matches) choose(inOrder[0]);
}

document.querySelectorAll("article").forEach(setUp);
