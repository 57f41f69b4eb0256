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
// each word to one source, largest first and the author's own last. Dismissed words are the writer's.
function score(data, isTicked, minWords, countQuotes, dismissed) {
  const inQuotes = new Set(positions(data.quotes));
  let kept = data.passages.filter((passage) => isTicked[passage.source] && passage.length >= minWords);
  const quoted = new Set();
  for (const passage of kept) for (const word of positions(passage.words)) {
    if (inQuotes.has(word) && !dismissed.has(word)) quoted.add(word);
  }
  if (!countQuotes) {
    kept = kept.filter((passage) => {
      const left = [...positions(passage.words)].filter((word) => !quoted.has(word)).length;
      return left === passage.length || left > data.leadIn;
    });
  }
  const covers = data.sources.map(() => []);
  const counts = (word) => !dismissed.has(word) && (countQuotes || !quoted.has(word));
  for (const passage of kept) for (const word of positions(passage.words)) if (counts(word)) covers[passage.source].push(word);
  const credited = new Uint8Array(data.positions), adds = covers.map((cover) => cover.length);
  const waiting = new Set(covers.keys()), order = [];
  const precedes = (x, y) =>
    (data.sources[x].last - data.sources[y].last || adds[y] - adds[x] || x - y) < 0;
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
  const identical = new Set();
  for (const passage of kept) for (const word of positions(passage.identical)) if (credited[word]) identical.add(word);
  const worded = new Set();
  for (const passage of kept) for (const word of positions(passage.byMeaning ? [] : passage.words)) if (credited[word]) worded.add(word);
  return { kept, order, adds, words, worded: worded.size, identical: identical.size, covers: covers.map((cover) => cover.length), quoted: countQuotes ? quoted.size : 0 };
}

