// A form for the visitor's own table. The data goes to the worker and nowhere else: it is not
// stored, and its explorer has no link.

import upload from "../../../emlib/views/web/upload.js";
import { chooser, offerFile } from "./files.js";
import { Outputs } from "./outputs.js";
import { button, html, note, plan, say } from "./page.js";

const MOST_MEGABYTES = 20;
const counts = (most) => Array.from({ length: most }, (_, k) => k + 1);
const [TRIED, OFFERED] = [counts(8), counts(10)]; // values of K: by BIC, and in the menu

export class TableForm {
  table = null; // {name, content, choices}; Old Faithful has no content, since Python has it
  controls = html("div");

  constructor(element) {
    const [exploring, fitting] = [html("div"), html("div", { class: "fitting", hidden: "" })];
    this.explorer = new Outputs(exploring, []);
    this.explorer.handlers.form = ({ state }) => this.outdated || this.showState(state);
    const busy = html("div", { class: "controls" }, this.explorer.stopper, this.explorer.state);
    exploring.append(busy, this.explorer.element);

    const options = OFFERED.map((K) => new Option(K));
    const menu = html("select", {}, new Option(say("tableAnyK"), ""), options);
    const fit = button(say("tableFit"), () => this.fit(menu.value ? [+menu.value] : TRIED), {
      class: "primary",
    });
    this.fitter = new Outputs(fitting, [fit]);
    const row = [html("label", {}, "K ", menu), fit, this.fitter.stopper, this.fitter.state];
    fitting.append(
      html("p", {}, say("tableFitText")),
      html("div", { class: "controls" }, row),
      this.fitter.element,
    );
    element.replaceChildren(...this.sources(), this.controls, exploring, fitting);
  }

  // The three ways to give a table.
  sources() {
    const text = html("textarea", { rows: 6, spellcheck: false, autocomplete: "off" });
    const use = () => this.open(new File([text.value], say("tablePasted")));
    const pasting = html(
      "div",
      { class: "pasting", hidden: "" },
      html("label", {}, say("tablePasteText"), text),
      button(say("tableUse"), use),
    );
    const paste = () => {
      pasting.hidden = false;
      text.focus();
    };
    const open = (file) => {
      pasting.hidden = true;
      return this.open(file);
    };
    const faithful = () => {
      pasting.hidden = true;
      this.begin({ name: "faithful.csv", choices: [] });
    };
    const buttons = html(
      "div",
      { class: "controls" },
      chooser(say("tableOpen"), ".csv,.tsv,.txt,.dat", open),
      button(say("tablePaste"), paste),
      button("Old Faithful", faithful),
    );
    return [buttons, html("p", { class: "privacy" }, say("tablePrivate")), pasting];
  }

  async open(file) {
    if (file.size > MOST_MEGABYTES * 1e6) {
      return this.refuse(say("tableTooLarge", { most: MOST_MEGABYTES }));
    }
    const content = await file.arrayBuffer().catch(() => null);
    if (content) this.begin({ name: file.name, content, choices: [] });
    else this.refuse(say("tableUnreadable"));
  }

  // Nothing of the last table may stay on the screen, to pass for the new one.
  forget() {
    this.table = this.redraw = null;
    this.controls.replaceChildren();
    this.explorer.element.replaceChildren();
    this.withdrawFit();
  }

  withdrawFit() {
    this.fitter.clear();
    this.fitter.owner.hidden = true;
  }

  refuse(reason) {
    this.forget();
    this.explorer.clear();
    this.explorer.element.append(note(reason));
  }

  begin(table) {
    this.forget();
    this.table = table;
    this.read();
  }

  choose(choice) {
    this.table.choices.push(choice);
    this.withdrawFit();
    this.read();
  }

  // To interrupt a reading would restart Python, so a change waits for it and then reads again.
  async read() {
    this.outdated = Boolean(this.explorer.job);
    if (this.outdated) return;
    await this.send(this.explorer, {});
    if (this.outdated && this.table) this.read();
  }

  send(outputs, more, done) {
    const { content: file, ...table } = this.table;
    return outputs.run({ setup: plan.setup, table: { ...table, ...more } }, { done, file });
  }

  // The upload button's own controls, with a stand-in for its line to Jupyter.
  showState(state) {
    this.state = state;
    this.fitter.owner.hidden = state.problem;
    if (this.redraw) return this.redraw();
    const model = {
      get: () => this.state,
      on: (_, redraw) => (this.redraw = redraw),
      send: (choice) => this.choose(choice),
    };
    upload.render({ model, el: this.controls });
  }

  fit(Ks) {
    if (this.fitter.job) return;
    const name = `${this.table.name.replace(/\.\w+$/, "")}-clusters.csv`;
    this.send(this.fitter, { Ks }, ({ clusters }) => {
      if (!clusters) return;
      const download = button(say("tableDownload"), () => offerFile(name, clusters, "text/csv"));
      this.fitter.element.prepend(html("p", {}, download));
    });
  }
}
