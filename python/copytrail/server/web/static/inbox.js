"use strict";

const form = document.querySelector(".drop"), status = form.querySelector("[role=status]");
let timer;

async function refresh() {
  clearTimeout(timer);
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const id of ["progress", "rows"]) {
      const old = document.getElementById(id), fresh = page.getElementById(id);
      // Left alone when it is the same, so that the focus stays.
      if (old.innerHTML !== fresh.innerHTML) old.replaceChildren(...fresh.childNodes);
      Object.assign(old.dataset, fresh.dataset);
    }
  } finally {
    wait();
  }
}

function wait() {
  clearTimeout(timer);
  timer = setTimeout(refresh, Number(document.getElementById("progress").dataset.busy) ? 1000 : 15000);
}

function send(files) {
  const body = new FormData(), request = new XMLHttpRequest();
  body.append("csrf", form.csrf.value);
  for (const [file, name] of files) body.append("files", file, name);
  request.upload.onprogress = (event) => (status.textContent = `Uploading: ${Math.floor((100 * event.loaded) / event.total)}%`);
  request.onloadend = () => {
    const isDone = request.status === 200 && !request.responseURL.endsWith("/sign-in");
    const cause = request.status >= 400 && request.response?.message;
    status.textContent = isDone ? `Uploaded ${files.length} file${files.length === 1 ? "" : "s"}.` : `Not uploaded. ${cause || "Load the page, and try again."}`;
    form.reset();
    refresh();
  };
  request.open("POST", form.action);
  request.responseType = "json";
  request.send(body);
}

async function filesIn(entry) {
  if (entry.isFile) return [[await new Promise((done, fail) => entry.file(done, fail)), entry.fullPath]];
  const reader = entry.createReader(), found = [];
  for (let more; (more = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of more) found.push(...(await filesIn(inner)));
  }
  return found;
}

form.querySelector("button").hidden = true;
form.files.addEventListener("change", () => form.files.files.length && send([...form.files.files].map((file) => [file, file.name])));
document.addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("over")));
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const read = (item, entry = item.webkitGetAsEntry()) => (entry ? filesIn(entry) : [[item.getAsFile(), item.getAsFile().name]]);
  if (items.length) send((await Promise.all(items.map((item) => read(item)))).flat());
});
wait();
