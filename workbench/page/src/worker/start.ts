/** Starts Pyodide from the site's own files, which workbench/web/site/ lays out. */
import type { loadPyodide, PyodideAPI } from "pyodide";
import { fetchPack, type PackedFile, succeeded } from "./packs";

export const FOLDER = "/grammars";

const HOME = new URL("../python/", import.meta.url);
const STANDARD_LIBRARY = "/lib/python3.14";
const PACKS = ["libraries.pack", "wugsmith.pack"];

interface FileSystem {
  mkdirTree(path: string): void;
  writeFile(path: string, content: Uint8Array, options: { canOwn: boolean }): void;
}

export function start(): Promise<PyodideAPI> {
  const files = Promise.all(PACKS.map((name) => fetchPack(new URL(name, HOME)))).then((packs) => packs.flat());
  const started = Promise.all([load(files), files]).then(([python]) => python); // Pyodide ignores a failed `fsInit`
  return Promise.race([started, watchWebAssembly()]);
}

/** The WebAssembly is fetched and compiled while the files are on their way. */
async function load(files: Promise<PackedFile[]>): Promise<PyodideAPI> {
  const [loader, runtime] = await Promise.all([
    import(new URL("pyodide.js", HOME).href) as Promise<{ loadPyodide: typeof loadPyodide }>,
    import(new URL("pyodide.asm.js", HOME).href),
  ]);
  return loader.loadPyodide({
    indexURL: HOME.href,
    packageBaseUrl: HOME.href, // or it would look on another host
    createPyodideModule: runtime.default,
    env: { PYTHONPATH: STANDARD_LIBRARY, PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (system) => install(system as unknown as FileSystem, await files),
  });
}

function install(system: FileSystem, files: PackedFile[]): void {
  const folders = files.map(({ path }) => path.slice(0, path.lastIndexOf("/")));
  for (const folder of new Set([FOLDER, ...folders])) system.mkdirTree(folder);
  for (const { path, content } of files) system.writeFile(path, content, { canOwn: true });
}

/** Pyodide waits for ever if its WebAssembly fails to load, as it does from a host that knows no type for it. */
function watchWebAssembly(): Promise<never> {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (source, imports) => {
      try {
        return await instantiate(asWebAssembly(succeeded(await source)), imports);
      } catch (error) {
        reject(error);
        throw error;
      }
    };
  });
}

function asWebAssembly(response: Response): Response {
  const type = "application/wasm";
  if (response.headers.get("Content-Type") === type) return response; // only then is the compiled code cached
  return new Response(response.body, { headers: { "Content-Type": type } });
}
