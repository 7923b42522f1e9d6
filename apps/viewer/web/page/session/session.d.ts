// What Emscripten makes of exports.cpp.

export interface Session {
  exchange: {
    read(buffer: Uint8Array): number;
    begin(size: number): void;
    write(bytes: Uint8Array): void;
  };
  _start_session(mebibytes: number): void;
  _answer(routeSize: number, requestSize: number): number;
  _work(milliseconds: number): number;
}

export default function load(options: {
  printErr(text: string): void;
  instantiateWasm(
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Session>;
