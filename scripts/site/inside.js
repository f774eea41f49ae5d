// Runs inside.py on Pyodide, with each folder on the command line mounted as /folder0, /folder1…

import { readFileSync } from "node:fs";
import { argv, exit, stderr } from "node:process";
import { loadPyodide } from "pyodide";

const [task, ...folders] = argv.slice(2);
const pyodide = await loadPyodide();
folders.forEach((folder, place) => pyodide.mountNodeFS(`/folder${place}`, folder));
pyodide.runPython(readFileSync(new URL("inside.py", import.meta.url), "utf8"));
try {
  pyodide.globals.get("TASKS").get(task)();
} catch (error) {
  // Left to itself, Node would print all of Pyodide's source line before the traceback.
  stderr.write(`${error}\n`);
  exit(1);
}
