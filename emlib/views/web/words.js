// The words on the screen all come from Python, in one table: wording.py.

let wordTable = {};

export function useWords(words) {
  wordTable = words;
}

export const say = (key, values = {}) =>
  wordTable[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
