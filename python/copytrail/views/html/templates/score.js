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
// each word to the first passage that has it. Dismissed words are the writer's.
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
  const covers = data.sources.map(() => 0), adds = data.sources.map(() => 0);
  const credited = new Uint8Array(data.positions), isCommon = new Set(positions(data.common));
  const parts = { own: 0, readings: 0, common: 0, unquotedOutside: 0 };
  kept.sort((x, y) => x.turn - y.turn);
  for (const { source, words } of kept) for (const word of positions(words)) {
    if (dismissed.has(word) || (!countQuotes && quoted.has(word))) continue;
    covers[source]++;
    if (credited[word]) continue;
    const { own, reading } = data.sources[source];
    credited[word] = 1;
    adds[source]++;
    parts.own += own;
    parts.readings += reading;
    parts.common += !reading && isCommon.has(word);
    parts.unquotedOutside += !reading && !quoted.has(word);
  }
  const words = data.counted - (countQuotes ? 0 : quoted.size);
  const identical = new Set();
  for (const passage of kept) for (const word of positions(passage.identical)) if (credited[word]) identical.add(word);
  const worded = new Set();
  for (const passage of kept) for (const word of positions(passage.byMeaning ? [] : passage.words)) if (credited[word]) worded.add(word);
  return { kept, ...parts, adds, words, worded: worded.size, identical: identical.size, covers, quoted: countQuotes ? quoted.size : 0 };
}

