// The line to the worker, which starts when it is first needed. Jobs run one at a time.

import { html, pythonFiles, say } from "./page.js";
import { blame } from "./release.js";

const STALLS = [15_000, 30_000, 60_000]; // milliseconds without a byte that end each try

const bar = html("progress", { "aria-labelledby": "python-state" });
const caption = html("span", { id: "python-state" });
const panel = html("div", { class: "python" }, caption, bar);
const status = document.body.appendChild(html("div", { role: "status" }));

const queue = [];
let worker, ready, current, watchdog;
let stalls = 0;

// With no `share` done, the bar just moves.
function showProgress(text, share) {
  if (caption.textContent !== text) caption.textContent = text;
  if (share == null) bar.removeAttribute("value");
  else bar.value = share;
  if (!panel.isConnected) status.append(panel);
}

function downloaded(bytes) {
  const megabytes = (n) => Math.round(n / 1e6);
  const sizes = { done: megabytes(bytes), all: megabytes(pythonFiles.size) };
  showProgress(say(stalls ? "loadingAgain" : "loading", sizes), bytes / pythonFiles.size);
  clearTimeout(watchdog);
  watchdog = setTimeout(stalled, STALLS[stalls]);
}

// The files that did arrive are in the browser's cache, so a new try fetches only the others.
function stalled() {
  if (++stalls === STALLS.length) return fail();
  shutDown();
  startPython();
}

function shutDown() {
  clearTimeout(watchdog);
  worker?.terminate();
  worker = ready = current = null;
  panel.remove();
}

async function fail() {
  const jobs = [current, ...queue.splice(0)].filter(Boolean);
  const crashed = ready;
  shutDown();
  stalls = 0;
  if (!jobs.length) return;
  const why = crashed ? "pythonCrashed" : await blame("pythonFailed");
  for (const job of jobs) job.reject(new Error(say(why)));
}

function receive({ data }) {
  if ("bytes" in data) return downloaded(data.bytes);
  if ("output" in data) return current?.output(JSON.parse(data.output));
  if (data.failed) return fail();
  if (data.fetched) {
    clearTimeout(watchdog);
    stalls = 0;
    return showProgress(say("starting"));
  }
  if (data.ready) panel.remove();
  else current.resolve(JSON.parse(data.reply));
  [ready, current] = [true, null];
  advance();
}

function advance() {
  if (!ready || current || !queue.length) return;
  current = queue.shift();
  worker.postMessage({ request: JSON.stringify(current.request), file: current.file });
}

export function startPython() {
  if (worker) return;
  downloaded(0);
  const url = new URL(`worker.js?${pythonFiles.version}`, import.meta.url);
  const own = (worker = new Worker(url, { type: "module" }));
  worker.addEventListener("message", (event) => own === worker && receive(event));
  worker.addEventListener("error", () => own === worker && fail());
  worker.postMessage({ files: pythonFiles });
}

// Promises the runner's reply. `file` is an ArrayBuffer that goes with the request.
// To interrupt Python takes headers that a static host does not send, so aborting a running job
// ends the worker, and a new one takes the rest of the queue.
export function ask(request, { output, signal, file } = {}) {
  return new Promise((resolve, reject) => {
    const job = { request, file, output, resolve, reject };
    signal?.addEventListener("abort", () => {
      const why = job === current ? "stopped" : ready ? "stoppedWaiting" : "stoppedLoading";
      if (job === current) {
        shutDown();
        startPython();
      } else if (queue.includes(job)) queue.splice(queue.indexOf(job), 1);
      reject(new Error(say(why)));
    });
    queue.push(job);
    startPython();
    advance();
  });
}
