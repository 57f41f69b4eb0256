// All of a reader's choices are kept in the page itself, so any saved copy of it has them.
function setUp(article) {
  const panel = article.querySelector(".panel");
  if (!panel || article.isSetUp) return;
  article.isSetUp = true;
  const data = JSON.parse(article.querySelector("script.data").textContent);
  const record = article.querySelector("script.choices"), dismissed = JSON.parse(record.textContent);
  const rows = [...article.querySelectorAll(".source")].sort((x, y) => x.dataset.number - y.dataset.number);
  const segments = [...article.querySelector(".text").children];
  const cards = [...panel.querySelectorAll(".passage")], marks = [...article.querySelectorAll(".strip i")];
  const control = (name) => article.querySelector(`[name="${name}"]`);
  const parts = (name) => article.querySelectorAll(`[data-show="${name}"]`);
  const show = (name, text) => parts(name).forEach((part) => (part.textContent = text));
  const nameOf = (source) => rows[source].querySelector("bdi").textContent;
  const element = (tag, text, properties) => Object.assign(document.createElement(tag), { textContent: text }, properties);
  const { findings } = data;
  let live = [], owners = [], chosen = null;

  function update() {
    const ticked = rows.map((row) => row.querySelector("input").checked);
    const minWords = control("short").checked ? 0 : Number(control("length").value);
    const countQuotes = control("quotes")?.checked ?? true;
    const gone = findings.filter((finding) => finding.label in dismissed);
    const result = score(data, ticked, minWords, countQuotes, new Set(positions(gone.map((finding) => finding.words))));
    const share = (words) => (result.words ? percent(words / result.words) : "–");
    const total = (counts) => counts.reduce((sum, count) => sum + count, 0), reused = total(result.adds);
    show("similarity", share(reused));
    show("words", `${result.words.toLocaleString("en")} word${result.words === 1 ? "" : "s"}`);
    show("identical", share(result.identical));
    show("meaning", share(reused - result.worded));
    show("quoted", share(result.quoted));
    show("unquoted", share(reused - result.quoted));
    show("own", share(result.own));
    show("readings", share(result.readings));
    show("common", share(result.common));
    const isAdjusted = !ticked.every(Boolean) || minWords > 0 || !countQuotes || gone.length > 0;
    parts("adjusted")[0].hidden = !isAdjusted;
    rows.forEach((row, source) => {
      row.cells[1].textContent = share(result.covers[source]);
      row.cells[2].textContent = share(result.adds[source]);
    });
    for (const box of article.querySelectorAll("[type=checkbox]")) box.toggleAttribute("checked", box.checked);
    control("length").setAttribute("value", control("length").value);
    record.textContent = JSON.stringify(dismissed).replaceAll("<", "\\u003c");
    paint(result);
    list(gone);
    choose(live.includes(chosen) ? chosen : null);
    article.figures = {
      isAdjusted, words: result.words, similarity: reused, quoted: result.quoted, from_readings: result.readings, common: result.common,
      from_others: reused - result.readings - result.common, unquoted_outside_readings: result.unquotedOutside,
    };
    article.dispatchEvent(new Event("scored", { bubbles: true }));
  }

  // A finding whose source is unticked passes to the next that holds it.
  function paint({ kept }) {
    const covered = new Set(kept.flatMap((passage) => [...positions(passage.segments)]));
    owners = segments.map(() => null);
    for (const finding of findings) {
      const [first, end] = finding.words, own = data.passages[finding.passage];
      const held = (passage) => passage.words.reduce((sum, [x, y]) => sum + Math.max(0, Math.min(y, end) - Math.max(x, first)), 0);
      const holders = finding.label in dismissed ? [] : kept.filter(held);
      finding.shown = holders.includes(own) ? own : holders[0];
      finding.others = holders.filter((other) => other.source !== finding.shown.source && 2 * held(other) >= held(finding.shown));
      for (const at of finding.shown ? positions([finding.segments]) : []) {
        if (covered.has(at) && !segments[at].classList.contains("aside")) owners[at] = finding;
      }
    }
    live = findings.filter((finding) => finding.shown);
    const started = new Set(), colours = Array.from({ length: 8 }, (_, colour) => `c${colour}`);
    segments.forEach((segment, at) => {
      const owner = owners[at], starts = owner && !started.has(owner);
      started.add(owner);
      segment.classList.remove("reused", ...colours);
      if (owner) segment.classList.add("reused", colours[(owner.shown.source + 1) % 8]);
      segment.classList.toggle("meaning", Boolean(owner?.shown.byMeaning));
      const label = owner?.shown === data.passages[owner?.passage] ? owner?.label : owner?.shown.source + 1;
      for (const [name, value] of Object.entries({ "data-label": label, tabindex: 0, role: "button" })) {
        if (starts) segment.setAttribute(name, value);
        else segment.removeAttribute(name);
      }
    });
    marks.forEach((mark, at) => (mark.hidden = !findings[at].shown));
    const shown = new Set(live.map((finding) => finding.shown));
    cards.forEach((card, at) => card.classList.toggle("off", !shown.has(data.passages[at])));
  }

  function list(gone) {
    const section = article.querySelector(".dismissed");
    section.hidden = !gone.length;
    section.querySelector("ul").replaceChildren(...gone.map((finding) => {
      const text = segments.slice(...finding.segments).map((segment) => segment.textContent).join("");
      const { reason, by, on } = dismissed[finding.label];
      const restore = element("button", "Restore", { type: "button", ariaLabel: `Restore finding ${finding.label}` });
      restore.addEventListener("click", () => decide(finding, null));
      const item = element("li", "");
      const quotation = element("q", text.length > 90 ? `${text.slice(0, 90)}…` : text, { dir: "auto" });
      item.append(`${finding.label} `, quotation, " ", element("strong", reason), ` (${by ? `${by}, ` : ""}${on}) `, restore);
      return item;
    }));
  }

  function decide(finding, reason) {
    const next = live[live.indexOf(finding) + 1] ?? live.find((other) => other !== finding);
    if (reason === null) delete dismissed[finding.label];
    else dismissed[finding.label] = { reason, on: new Date().toLocaleDateString("sv") };
    update();
    choose(reason === null ? finding : next, true);
    (chosen ? control("next") : article.querySelector(".dismissed button"))?.focus({ preventScroll: Boolean(chosen) });
    article.dispatchEvent(new CustomEvent("decided", { bubbles: true, detail: { label: finding.label, reason } }));
  }

  function choose(finding, scroll, passage = finding?.shown) {
    chosen = finding?.shown ? finding : null;
    segments.forEach((segment, at) => segment.classList.toggle("chosen", Boolean(chosen) && owners[at] === chosen));
    marks.forEach((mark, at) => mark.classList.toggle("chosen", findings[at] === chosen));
    cards.forEach((card, at) => card.classList.toggle("chosen", Boolean(chosen) && data.passages[at] === passage));
    panel.classList.toggle("open", Boolean(chosen));
    panel.scrollTop = 0;
    show("position", chosen ? `Finding ${live.indexOf(chosen) + 1} of ${live.length}` : "");
    show("holders", chosen?.common ?? "");
    const others = chosen ? [chosen.shown, ...chosen.others].filter((other) => other !== passage) : [];
    const buttons = others.slice(0, 3).map((other) => {
      const button = element("button", nameOf(other.source), { type: "button", className: "link", dir: "auto" });
      button.addEventListener("click", () => (choose(chosen, false, other), panel.focus()));
      return button;
    });
    const more = others.length > 3 ? [` and ${others.length - 3} more`] : [];
    parts("others")[0].replaceChildren(...buttons.flatMap((button, at) => [at ? "; " : "Also in ", button]), ...more);
    if (chosen && scroll) segments[owners.indexOf(chosen)]?.scrollIntoView({ block: "start" });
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
  marks.forEach((mark, at) => mark.addEventListener("click", () => choose(findings[at], true)));
  rows.forEach((row, source) => {
    row.querySelector("button")?.addEventListener("click", () => {
      const holds = (passage) => passage.source === source, own = live.filter((finding) => holds(finding.shown));
      const beside = live.find((finding) => finding.others.some(holds));
      if (own.length) step(own, 1);
      else if (beside) choose(beside, true, beside.others.find(holds));
    });
  });
  const dismiss = () => {
    const reason = control("reason");
    reason.required = !reason.value.trim();
    if (!reason.reportValidity() || !reason.value.trim()) return;
    decide(chosen, reason.value.trim());
    reason.value = "";
  };
  control("dismiss").addEventListener("click", dismiss);
  control("reason").addEventListener("keydown", (event) => event.key === "Enter" && dismiss());
  control("next").addEventListener("click", () => step(live, 1));
  control("previous").addEventListener("click", () => step(live, -1));
  control("close").addEventListener("click", () => choose(null));
  article.querySelectorAll('[name="save"]').forEach((button) => button.addEventListener("click", saveCopy));
  article.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
  article.addEventListener("input", (event) => event.target.name !== "reason" && update());
  article.classList.add("live");
  update();
  if (matchMedia("(min-width: 52rem)").matches) choose(live[0]);
}

function saveCopy() {
  const page = new Blob([`<!doctype html>\n${document.documentElement.outerHTML}`], { type: "text/html" });
  const name = `${document.title.replace(" · copytrail", "")}, reviewed.html`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(page), download: name }).click();
}

