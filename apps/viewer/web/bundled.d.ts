// What bundle.py puts in scope. dist/web has none of it.

/** The worker's script, and the module gzipped and in base64. */
declare const packedEngine: { worker: string; wasm: string };
/** vivace.html, before and after its copy of `packedEngine`. */
declare const editorPage: [string, string];

declare module '*.css' {
  const text: string;
  export default text;
}
