"use strict";

// The report is the same page that the command line writes. This one keeps what is decided on it.
const frame = document.querySelector("iframe"), saved = document.getElementById("saved");
const { checked, mayReview, settings } = JSON.parse(frame.dataset.state);
let queue = Promise.resolve();

function save(change) {
  saved.textContent = "Saving";
  queue = queue.then(async () => {
    const headers = { "Content-Type": "application/json", "X-CSRF": frame.dataset.csrf };
    const body = JSON.stringify({ checked, ...change });
    const answer = await fetch(frame.dataset.review, { method: "POST", headers, body, keepalive: true }).catch(() => null);
    const isSaved = answer?.status === 204, cause = isSaved ? "" : (await answer?.json().catch(() => null))?.message;
    if (!isSaved) saved.classList.add("failed");
    saved.textContent = saved.classList.contains("failed") ? `Not saved. ${cause || "Load the page again."}` : "Saved";
  });
}

function connect() {
  const article = frame.contentDocument.querySelector("article");
  if (!article?.querySelector(".panel") || article.isConnectedToServer) return;
  article.isConnectedToServer = true;
  const control = (name) => article.querySelector(`[name="${name}"]`);
  const boxes = [...article.querySelectorAll(".source")].map((row) => [Number(row.dataset.number), row.querySelector("input")]);
  for (const [number, box] of boxes) box.checked = !settings.unticked.includes(number);
  if (control("quotes")) control("quotes").checked = settings.quotes;
  control("short").checked = !settings.shortest;
  if (settings.shortest) control("length").value = settings.shortest;
  control("short").dispatchEvent(new Event("input", { bubbles: true }));
  if (!mayReview) {
    const style = frame.contentDocument.createElement("style");
    style.textContent = ".dismissing, .dismissed button { display: none; }";
    frame.contentDocument.head.append(style);
    return;
  }
  article.addEventListener("decided", (event) => save(event.detail));
  article.addEventListener("change", (event) => {
    if (event.target.name === "reason") return;
    const shortest = control("short").checked ? 0 : Math.max(0, Math.round(control("length").value));
    const unticked = boxes.filter(([, box]) => !box.checked).map(([number]) => number);
    save({ settings: { quotes: control("quotes")?.checked ?? true, shortest, unticked } });
  });
}

frame.addEventListener("load", connect);
if (frame.contentDocument.readyState === "complete") connect();
