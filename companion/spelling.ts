// Pi also takes an old text whose quotes, dashes or spaces differ from the file's, and then makes those plain in all of
// each line that it touches. Given the file's own spelling instead, it changes only what was matched.

const PLAIN: [RegExp, string][] = [
  [/[\u2018-\u201b]/g, "'"],
  [/[\u201c-\u201f]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, "-"],
];

function plain(character: string): string {
  return PLAIN.reduce((text, [marks, mark]) => text.replace(marks, mark), character.normalize("NFKD"));
}

/** A text in plain characters with no space at a line's end, and the way from a place in it back to the original. */
function fold(text: string) {
  const changes: { start: number; shift: number }[] = [];
  let shift = 0;
  const folded = text.replace(/(?<![^\S\n])[^\S\n]+$|[^\p{ASCII}]/gmu, (found: string, at: number) => {
    const isTrailing = found.trim() === "" && /^[\r\n]?$/.test(text.charAt(at + found.length));
    const replacement = isTrailing ? "" : plain(found);
    const start = at - shift;
    shift += found.length - replacement.length;
    if (found.length !== replacement.length) changes.push({ start, shift });
    return replacement;
  });
  const original = (place: number) => place + (changes.findLast(({ start }) => start < place)?.shift ?? 0);
  return { folded, original };
}

/** `oldText` as the file spells it, if it is there once in another spelling. Otherwise Pi's own rules decide. */
export function asSpelledIn(file: string, oldText: string): string {
  const text = file.replace(/\r\n?/g, "\n");
  const wanted = oldText.replace(/\r\n?/g, "\n");
  if (text.includes(wanted)) return oldText;
  const { folded, original } = fold(text);
  const needle = fold(wanted).folded;
  const at = folded.indexOf(needle);
  const isUnique = needle !== "" && at >= 0 && !folded.includes(needle, at + 1);
  return isUnique ? text.slice(original(at), original(at + needle.length)) : oldText;
}
