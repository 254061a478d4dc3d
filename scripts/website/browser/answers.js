// The visitor's answers, in localStorage. docs/site.md gives the format, which later releases
// must go on reading. Each answer has a key of its own, so two tabs do not undo each other's work.

const PREFIX = "emlib/answers/1/";
const keyOf = (lesson, id) => `${PREFIX}${lesson}/${id}`;
const unsaved = new Map(); // what the browser refused to keep

// page.html puts a stand-in there if the browser refuses from the start.
const isReal = () => localStorage instanceof Storage;

// Fires "change" when any answer does, here or in another tab.
export const answers = new EventTarget();
const announce = () => answers.dispatchEvent(new Event("change"));
addEventListener("storage", announce);
addEventListener("pageshow", ({ persisted }) => persisted && announce());

const text = (value) => (typeof value === "string" ? value : undefined);

// The editor's text, then the last function that passed: what it rests on, and its own name.
const version = (value) => ({
  code: text(value?.code),
  definitions: text(value?.definitions),
  checked: text(value?.checked),
});

// An answer with only the fields that the format has. `others` are versions that were set aside.
export function tidy(value) {
  const listed = Array.isArray(value?.others) ? value.others.map(version) : [];
  const others = listed.filter(({ code }) => code != null);
  return { ...version(value), others: others.length ? others : undefined };
}

export function load(lesson, id) {
  const key = keyOf(lesson, id);
  try {
    return tidy(unsaved.get(key) ?? JSON.parse(localStorage.getItem(key)));
  } catch {
    return {};
  }
}

export function save(lesson, id, changes) {
  const [key, answer] = [keyOf(lesson, id), tidy({ ...load(lesson, id), ...changes })];
  try {
    localStorage.setItem(key, JSON.stringify(answer));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, answer);
  }
  window.onbeforeunload = storageWorks() ? null : (event) => event.preventDefault();
  announce();
}

// Each stored answer's [lesson, id].
export function places() {
  const stored = isReal() ? Object.keys(localStorage) : localStorage.keys();
  const keys = [...new Set([...stored, ...unsaved.keys()])].sort();
  const ours = keys.filter((key) => key.startsWith(PREFIX));
  return ours.map((key) => key.slice(PREFIX.length).split("/"));
}

// Asks the browser not to clear the answers when it tidies up. Firefox puts the question to the
// visitor, so this waits for something that they have chosen to do.
let asked;
export const keepStorage = () => (asked ??= navigator.storage?.persist?.().catch(() => false));

export const storageWorks = () => isReal() && !unsaved.size;
