// Lints Python files and checks their format with ruff's npm build, which is a
// library without a command line.
const fs = require("node:fs");
const { Workspace, PositionEncoding } = require("@astral-sh/ruff-wasm-nodejs");

const ruff = new Workspace(
  {
    "line-length": 100,
    "target-version": "py310",
    lint: { select: ["E", "W", "F", "I", "B", "UP", "SIM", "C4", "RET"] },
  },
  PositionEncoding.Utf16,
);
const fix = process.env.FIX === "1";

for (const file of process.argv.slice(2)) {
  const source = fs.readFileSync(file, "utf8");
  for (const { code, message, start_location: at } of ruff.check(source)) {
    console.error(`${file}:${at.row}:${at.column}: ${code} ${message}`);
    process.exitCode = 1;
  }
  const formatted = ruff.format(source);
  if (formatted === source) continue;
  if (fix) {
    fs.writeFileSync(file, formatted);
  } else {
    console.error(`${file}: not formatted: run FIX=1 scripts/lint.sh python`);
    process.exitCode = 1;
  }
}
