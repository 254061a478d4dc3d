// A button that sends the chosen file to Python, and the controls for how it is read.

import { checkbox, html } from "./dom.js";

const PIECE = 2 ** 22; // bytes; Jupyter drops a message of over 10 MiB without a word
const UPLOAD_STYLE = `
  .em-upload { display: grid; gap: 0.6em; margin: 0.3em 0 0.6em; line-height: 1.5; }
  .em-upload fieldset, .em-upload .em-choices { display: flex; flex-wrap: wrap; align-items: center;
    gap: 0.2em 1.1em; border: 0; margin: 0; padding: 0; max-height: 9em; overflow: auto; }
  .em-upload .em-buttons { display: flex; gap: 0.6em; }
  .em-upload .em-buttons button { margin: 0; }
  .em-upload b { font-weight: 600; }
  .em-upload label { display: inline-flex; align-items: center; gap: 0.35em; }
  .em-upload input, .em-upload select { font: inherit; margin: 0; max-width: 14em; }
  .em-upload [role=status] { white-space: pre-wrap; overflow-wrap: anywhere; }
  .em-upload .em-refusal { border-left: 3px solid #c62f2f; padding-left: 0.7em; }`;

async function sendFile(model, file) {
  const { name, size } = file;
  // Of a file past the limit, Python needs only the size, to refuse it.
  const end = size > model.get("state").limit ? 0 : size;
  for (let offset = 0; offset === 0 || offset < end; offset += PIECE) {
    const piece = await file.slice(offset, Math.min(offset + PIECE, end)).arrayBuffer();
    model.send({ name, size, offset }, undefined, [piece]);
  }
}

const choices = (title, ...controls) =>
  html("fieldset", { "aria-label": title }, html("b", {}, title), ...controls);

// A text column cannot be fitted, but may hold the labels.
function columnControls({ columns, labels, header, words }, send) {
  const ticked = (changed, on) => columns.filter((c) => (c === changed ? on : c.ticked));
  const ticks = columns
    .filter((column) => column.numeric && column.name !== labels)
    .map((column) =>
      checkbox(column.name, column.ticked, (on) =>
        send({ columns: ticked(column, on).map((c) => c.name) }),
      ),
    );
  const known = html("select", { "aria-label": words.labels }, new Option(words.noLabels, ""));
  known.append(...columns.map(({ name }) => new Option(name, name, false, name === labels)));
  known.onchange = () => send({ labels: known.value || null });
  const row = html("input", {
    type: "number",
    min: 0,
    placeholder: words.anyHeader,
    style: "width:5em",
  });
  row.value = header ?? "";
  row.onchange = () => row.reportValidity() && send({ header: row.value ? +row.value : null });
  return [
    ticks.length ? choices(words.columns, ticks) : null,
    html(
      "div",
      { class: "em-choices" },
      html("label", {}, html("b", {}, words.labels), known),
      html("label", { title: words.noHeader }, html("b", {}, words.header), row),
    ),
  ];
}

function questionControls({ text, answers }, send) {
  const buttons = answers.map(([answer, options, chosen]) => {
    const radio = html("input", { type: "radio" });
    radio.checked = chosen;
    radio.onchange = () => send(options);
    return html("label", {}, radio, answer);
  });
  return choices(text, buttons);
}

function render({ model, el }) {
  const input = html("input", { type: "file", accept: ".csv,.tsv,.txt,.dat,.xlsx,.xlsm" });
  input.hidden = true;
  const classes = "jupyter-widgets jupyter-button widget-button mod-primary";
  const button = html("button", { class: classes });
  button.onclick = () => input.click();
  input.onchange = async () => {
    button.disabled = true;
    try {
      if (input.files.length) await sendFile(model, input.files[0]);
    } finally {
      button.disabled = false;
      input.value = ""; // so that the same file can be chosen again, once it is corrected
    }
  };
  const remove = html("button", { class: "jupyter-widgets jupyter-button widget-button" });
  remove.onclick = () => sendFile(model, new File([], ""));
  const status = html("div", { role: "status" });
  const controls = html("div", { style: "display:contents" });
  const send = (options) => model.send(options);
  const fields = () => [...controls.querySelectorAll("input, select")];
  const caption = (field) => (field.matches("select") ? "" : field.parentElement.textContent);

  function update() {
    const state = model.get("state");
    const focused = fields().find((field) => field === document.activeElement);
    button.textContent = state.words.upload;
    remove.textContent = state.words.remove;
    remove.style.display = state.chosen ? "" : "none";
    status.textContent = state.message;
    status.classList.toggle("em-refusal", state.problem);
    const parts = [
      ...(state.chosen ? columnControls(state, send) : []),
      ...state.questions.map((question) => questionControls(question, send)),
    ];
    controls.replaceChildren(...parts.filter(Boolean));
    if (focused)
      fields()
        .find((field) => caption(field) === caption(focused))
        ?.focus();
  }

  const style = html("style", {}, UPLOAD_STYLE);
  const buttons = html("div", { class: "em-buttons" }, button, remove, input);
  el.append(html("div", { class: "em-upload mathjax_ignore" }, buttons, controls, status), style);
  model.on("change:state", update);
  update();
}

// Put the box that holds this form in place of each notice that upload.py has displayed.
function initialize({ model }) {
  const [manager, key] = [model.widget_manager, model.get("box")];
  async function push(host) {
    const box = await manager.get_model(key);
    const [view, notice] = [await manager.create_view(box), host.firstElementChild];
    notice.replaceWith(view.el);
    view.trigger("displayed");
    box.on("comm_live_update comm:close", () => box.comm_live || view.el.replaceWith(notice));
    // A restart marks the comm as dead, but a shutdown only disposes of JupyterLab's kernel.
    manager.kernel?.disposed.connect(() => view.el.replaceWith(notice));
  }
  const uploads = (globalThis.emlibUploads ??= {});
  for (const host of uploads[key] ?? []) push(host);
  uploads[key] = { push };
}

export default { initialize, render };
