// The visitor's answers, in localStorage. docs/site.md gives the format, which later releases
// must go on reading. Each answer has a key of its own, so two tabs do not undo each other's work.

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

const listOf = (value, test) => (Array.isArray(value) ? value.filter(test) : undefined);

// A reply to a quick question, which has `chosen`, or to a problem, which has `variant` and `typed`.
export const tidyReply = (value) => ({
  chosen: listOf(value?.chosen, Number.isInteger),
  variant: Number.isInteger(value?.variant) ? value.variant : undefined,
  typed: listOf(value?.typed, (each) => text(each) != null),
  solved: value?.solved === true || undefined,
});

// The records under one prefix, each of which `clean` cuts down to its format.
function store(prefix, clean) {
  const keyOf = (lesson, id) => `${prefix}${lesson}/${id}`;

  function read(lesson, id) {
    const key = keyOf(lesson, id);
    try {
      return clean(unsaved.get(key) ?? JSON.parse(localStorage.getItem(key)));
    } catch {
      return {};
    }
  }

  function write(lesson, id, changes) {
    const [key, record] = [keyOf(lesson, id), clean({ ...read(lesson, id), ...changes })];
    try {
      localStorage.setItem(key, JSON.stringify(record));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, record);
    }
    window.onbeforeunload = storageWorks() ? null : (event) => event.preventDefault();
    announce();
  }

  // Every record that holds something, by "LESSON/CELL".
  function everything() {
    const stored = isReal() ? Object.keys(localStorage) : localStorage.keys();
    const keys = [...new Set([...stored, ...unsaved.keys()])].sort();
    const places = keys
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
    const records = places.map((place) => [place, read(...place.split("/"))]);
    return Object.fromEntries(records.filter(([, record]) => JSON.stringify(record) !== "{}"));
  }

  return { load: read, save: write, everything };
}

export const { load, save, everything } = store("emlib/answers/1/", tidy);
export const replies = store("emlib/replies/1/", tidyReply);

// Asks the browser not to clear the answers when it tidies up. Firefox puts the question to the
// visitor, so this waits for something that they have chosen to do.
let asked;
export const keepStorage = () => (asked ??= navigator.storage?.persist?.().catch(() => false));

export const storageWorks = () => isReal() && !unsaved.size;
