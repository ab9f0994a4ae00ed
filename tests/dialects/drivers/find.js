// Arguments: the flags, and optionally `--compare-legacy`, which reports a result that changes without the `u` flag.
const [flags, option] = process.argv.slice(2);
const astral = /[\u{10000}-\u{10ffff}]/u;
let group, regex, legacyRegex;
for (const line of require("fs").readFileSync(0, "utf8").split("\n").slice(0, -1)) {
  const text = line.slice(1);
  if (line[0] !== " ") {
    [group, regex, legacyRegex] = [Number(line[0]), /(?!)/g, null];
    try {
      regex = new RegExp(text, flags);
      if (option === "--compare-legacy" && !astral.test(text) && !/\\[pPu]\{/.test(text)) legacyRegex = new RegExp(text);
    } catch (error) {
      console.error(error.message);
    }
    continue;
  }
  const matches = [...text.matchAll(regex)];
  if (legacyRegex && !astral.test(text) && legacyRegex.test(text) !== matches.length > 0) {
    console.error("differs without `u`");
  }
  console.log(matches.map((found) => found[group] + "\x01").join(""));
}
