// What the server says of a parameter, in the words of the page's own fields.

/** @type {Record<string, string | undefined>} */
const RULES = {
  size: "Size: give one number, such as 15, or rows and columns, such as 12x18, each from 1 to 64.",
  words: "How many: give a whole number from 1 up, or leave it empty for all the words.",
  time: "Seconds: give a number, such as 2 or 0.5.",
  seed: "Seed: give a whole number from 0 up, of at most 19 digits.",
  level: "Level: give a whole number from 1 to 100.",
  skip: "Skip lines: give a whole number from 0 up, or leave it empty.",
};

/** @param {Error | null} error */
export function inOwnWords(error) {
  const message = error?.message ?? "";
  if (/^the list has more than \d+ words$/.test(message)) return `${message}; remove some, or pick fewer with “How many”`;
  return RULES[message.split(":")[0]] ?? message;
}
