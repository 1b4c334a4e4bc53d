// Prints Pi's own slash commands, and for each of its flags whether it takes the next word.
import { readFileSync } from "node:fs";

const dist = `${process.argv[2]}/dist`;
const { BUILTIN_SLASH_COMMANDS } = await import(`${dist}/core/slash-commands.js`);
const { parseArgs } = await import(`${dist}/cli/args.js`);
const flags = {};
for (const [, flag] of readFileSync(`${dist}/cli/args.js`, "utf8").matchAll(/arg === "(--?[a-z][a-z-]*)"/g)) {
  flags[flag] = !parseArgs([flag, "word"]).messages.includes("word");
}
console.log(JSON.stringify({ commands: BUILTIN_SLASH_COMMANDS.map(({ name }) => name), flags }));
