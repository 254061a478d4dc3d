// A view in a notebook, and its line to the kernel. The other end is in widgets/widget.py.

import { mount } from "./views.js";

const PATIENCE = 3000; // milliseconds for a line to open

// An output and its widget are separate scripts, and either may run first. They meet here.
function lineFor(key) {
  const lines = (globalThis.emlibLines ??= {});
  return (lines[key] ??= { model: null, latest: null, views: new Set(), asked: new Map() });
}

// A restart marks the comm as dead. A shutdown only takes JupyterLab's kernel away.
const isOpen = ({ model, kernel }) =>
  Boolean(model?.comm && model.comm_live && model.widget_manager.kernel === kernel);

export async function openLine(manager, { key, reply }) {
  const line = lineFor(key);
  const model = (line.model = await manager.get_model(key));
  line.kernel = manager.kernel;
  const tell = (latest, asker) => {
    if (latest.scene && !latest.scene.course) line.latest = latest;
    for (const view of line.views) if (view !== asker) view.update();
  };
  // Listen to the comm itself: anywidget drops every message if its script took 2 s to load.
  model.comm?.on_msg(({ content: { data }, buffers }) => {
    if (data.method !== "custom") return;
    const answer = JSON.parse(new TextDecoder().decode(buffers[0]));
    const asked = line.asked.get(data.content.id);
    line.asked.delete(data.content.id);
    asked?.resolve(answer);
    tell(answer, asked?.view);
  });
  model.on("comm_live_update comm:close", () => {
    if (isOpen(line)) return;
    for (const { reject } of line.asked.values()) reject(new Error());
    line.asked.clear();
    tell({});
  });
  tell(reply);
}

function showLive(host, json) {
  const line = lineFor(json.key);
  let opened;
  const opening = new Promise((resolve) => setTimeout((opened = resolve), PATIENCE));
  const view = {
    update() {
      opened();
      session.setOffline(!isOpen(line));
      const [here, there] = [session.shown, line.latest].map((r) => JSON.stringify(r?.setting));
      if (there && here !== there && !session.busy) session.accept(line.latest);
    },
  };
  const { session } = mount(host, json, async (setting) => {
    await opening;
    session.setOffline(!isOpen(line));
    if (session.offline) throw new Error();
    return new Promise((resolve, reject) => {
      const id = Math.random().toString(36);
      line.asked.set(id, { view, resolve, reject });
      line.model.send({ id, request: JSON.stringify(setting) }, {});
    });
  });
  line.views.add(view);
  if (line.model) view.update();
  else opening.then(view.update);
}

// Shift+Enter moves on to the next cell, and JupyterLab keeps that one in sight as this one grows.
function stayInSight(host) {
  if (!host.closest(".jp-Cell")?.nextElementSibling?.matches(".jp-mod-active")) return;
  host.scrollIntoView({ block: "nearest" });
}

// JupyterLab leaves alone the keys pressed inside an element with this attribute. A view takes
// single keys and Undo, and leaves the other shortcuts, such as Save, to JupyterLab.
function shareKeys(host) {
  const decide = ({ key, ctrlKey, metaKey }) => {
    const ours = !(ctrlKey || metaKey) || key === "z";
    host.toggleAttribute("data-lm-suppress-shortcuts", ours);
  };
  // On the window, so that it comes before JupyterLab's own listener.
  host.addEventListener("focusin", () => addEventListener("keydown", decide, true));
  host.addEventListener("focusout", () => removeEventListener("keydown", decide, true));
}

export function showInNotebook(host, json) {
  shareKeys(host);
  if (json.key) showLive(host, json);
  else mount(host, json);
  requestAnimationFrame(() => requestAnimationFrame(() => stayInSight(host)));
}
