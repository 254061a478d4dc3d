// Pyodide, NumPy and emlib, off the page's thread. python.js is the other end.

let handle;
let bytes = 0;

// A file's contents, counted as they arrive.
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} for ${url}`);
  const count = new TransformStream({
    transform(chunk, next) {
      postMessage({ bytes: (bytes += chunk.length) });
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(count)).arrayBuffer();
}

async function start({ runtime, library }) {
  const home = new URL(runtime, import.meta.url).href;
  const inHome = (name) => home + name;
  const archives = [inHome("numpy.zip"), new URL(library, import.meta.url)].map(download);
  const parts = ["wasm.bin", "stdlib.zip", "pyodide-lock.json"].map(inHome).map(download);
  const scripts = ["pyodide.js", "pyodide.asm.js"].map((name) => import(inHome(name)));
  const fetched = Promise.all([...archives, ...parts, ...scripts]).then(() =>
    postMessage({ fetched: true }),
  );
  // Pyodide starts while NumPy is still on its way.
  const [pyodide] = await Promise.all([boot(home, parts, scripts), fetched]);
  pyodide.setStdin({ error: true });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(await archive, "zip", { extractDir });
  handle = pyodide.pyimport("runner").handle;
}

// Pyodide would fetch the parts itself. They are given to it unpacked, and counted.
async function boot(home, parts, scripts) {
  const [wasm, stdlib, lock] = await Promise.all(parts);
  const unpacked = new Response(wasm).body.pipeThrough(new DecompressionStream("gzip"));
  const type = { headers: { "Content-Type": "application/wasm" } };
  const prepared = {
    [`${home}pyodide.asm.wasm`]: new Response(unpacked, type),
    [`${home}python_stdlib.zip`]: new Response(stdlib),
    [`${home}pyodide-lock.json`]: new Response(lock),
  };
  const plainFetch = fetch;
  self.fetch = async (url, options) => prepared[url] ?? plainFetch(url, options);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts);
  return loadPyodide({ indexURL: home, packageBaseUrl: home, createPyodideModule });
}

addEventListener("message", async ({ data }) => {
  try {
    if (data.files) {
      await start(data.files);
      postMessage({ ready: true });
    } else {
      const send = (output) => postMessage({ output });
      postMessage({ reply: handle(data.request, send, data.file) });
    }
  } catch (error) {
    console.warn(error);
    postMessage({ failed: true });
  }
});
