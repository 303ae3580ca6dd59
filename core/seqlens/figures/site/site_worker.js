// @ts-check
// The worker in which Pyodide runs seqlens. The page downloads everything and hands it over, so the
// host's media types do not matter. Each message names one of `TASKS`, and gets one reply.

/** @type {any} */
let pyodide;
/** @type {(name: string, json: string) => string} */
let answer;

/**
 * The files of a bundle, which site/assets.py describes.
 * @param {ArrayBuffer} bundle
 */
function filesOf(bundle) {
  const bytes = new Uint8Array(bundle);
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return new Map(
    index.map(([name, size]) => {
      end += size;
      return [name, bytes.subarray(end - size, end)];
    }),
  );
}

const TASKS = {
  /** @param {ArrayBuffer} bundle */
  async start(bundle) {
    const files = filesOf(bundle);
    /** @param {string} name */
    const script = (name) =>
      import(URL.createObjectURL(new Blob([files.get(name) ?? ""], { type: "text/javascript" })));
    // Pyodide would wait for ever on a module that this browser is too old to compile.
    if (!WebAssembly.validate(files.get("pyodide.asm.wasm") ?? new Uint8Array())) {
      throw new WebAssembly.CompileError();
    }
    const headers = { "Content-Type": "application/wasm" };
    self.fetch = async (address) => new Response(files.get(`${address}`.replace(/.*\//, "")), { headers });
    const [loader, engine] = await Promise.all([script("pyodide.mjs"), script("pyodide.asm.mjs")]);
    pyodide = await loader.loadPyodide({
      indexURL: `${self.origin}/`,
      createPyodideModule: engine.default,
      lockFileContents: new TextDecoder().decode(files.get("pyodide-lock.json")),
    });
  },

  /** @param {ArrayBuffer} bundle Its files go under site-packages. */
  unpack(bundle) {
    const packages = pyodide.pyimport("site").getsitepackages()[0];
    for (const [name, content] of filesOf(bundle)) {
      pyodide.FS.mkdirTree(`${packages}/${name}`.replace(/\/[^/]*$/, ""));
      pyodide.FS.writeFile(`${packages}/${name}`, content, { canOwn: true });
    }
  },

  importPackage() {
    pyodide.pyimport("seqlens.site.stand_ins").install();
    answer = pyodide.pyimport("seqlens.site.browser").answer;
  },

  /** @param {{name: string, json: string}} call */
  call: ({ name, json }) => answer(name, json),
};

self.onmessage = async ({ data: { task, input }, ports: [port] }) => {
  try {
    port.postMessage({ output: await TASKS[/** @type {keyof typeof TASKS} */ (task)](input) });
  } catch (error) {
    port.postMessage({ failure: `${error}`, isTooOld: error instanceof WebAssembly.CompileError });
  }
};
