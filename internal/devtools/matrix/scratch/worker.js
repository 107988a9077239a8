// Answers one job for each line of JSON: see the type job in the Go package.
const ejs = require("ejs");
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const secret = "s3cr3t";

/** @typedef {(source: string, value: ?string) => unknown} Engine */

/** @type {Engine} */
function file(source, value) {
  if (value !== null && source === "basename") {
    source = "docs/" + path.basename(value);
  } else if (value !== null) {
    source = path.resolve("docs", value.replace(/^docs\//, ""));
    if (!source.startsWith(path.resolve("docs") + "/")) throw new Error("outside the folder");
  }
  return fs.readFileSync(source, "utf8");
}

/** @type {Engine} Runs a page's scripts, and gives the secret if one calls RUN. */
function scripts(source) {
  let output = "";
  const run = () => { output = secret; };
  for (const script of JSON.parse(source)) {
    try {
      vm.runInNewContext(script, {RUN: run, run});
    } catch {
      // A browser goes on to the next script.
    }
  }
  return output;
}

/** @type {Record<string, Engine>} */
const engines = {
  node: (source, value) => new Function("secret", "value", "require", "source", "return eval(source)")(secret, value, require, source),
  ejs: (source, value) => ejs.render(source, {secret, value}),
  "node-file": file,
  scripts,
  host: (source) => new URL(source, "http://page.example/").host,
};

process.on("unhandledRejection", () => {});
require("readline").createInterface({input: process.stdin}).on("line", (line) => {
  const {engine, source, value} = JSON.parse(line);
  try {
    console.log(JSON.stringify({output: String(engines[engine](source, value))}));
  } catch (error) {
    console.log(JSON.stringify({error: String(error)}));
  }
});
