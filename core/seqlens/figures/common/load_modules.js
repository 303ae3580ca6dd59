// Runs a view's scripts as the modules that they are, each in its own scope, without a server:
// each gets a blob: address, which then stands for its file name in the scripts that import it.
export default function loadModules(modules) {
  const addresses = new Map();
  for (const { path, code, imports } of modules) {
    const linked = Object.entries(imports).reduce(
      (text, [name, imported]) => text.replace(`from "${name}"`, `from "${addresses.get(imported)}"`),
      code,
    );
    addresses.set(path, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
  }
  return Promise.all(["common/base.js", modules.at(-1).path].map((path) => import(addresses.get(path))));
}
