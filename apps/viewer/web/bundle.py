"""bundle.py DIST: packs the folder DIST/web into DIST/vivace.html and DIST/vivace.js.

Neither asks for another file. The script is ASCII, so it suits a page in any encoding.
bundled.d.ts says what their code is given. The folder's own scripts then lose their comments.
"""

import base64
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

ENGINE_GOES_HERE = "<engine>"


def minified(entry: Path, *options: str) -> str:
    """A script or a style sheet, with all that it imports."""
    command = ["esbuild", str(entry), "--bundle", "--minify", "--log-level=warning", *options]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def literal(value: object) -> str:
    """As JavaScript that no HTML parser takes for a tag."""
    return json.dumps(value).replace("<", "\\u003c")


def inline(script: str) -> str:
    if re.search("</script|<!--", script, re.IGNORECASE):
        sys.exit("bundle.py: a script has text that would end its element early")
    return script


def editor_page(web: Path) -> list[str]:
    """index.html with every file in its place, cut in two where the engine goes."""

    def script(match: re.Match[str]) -> str:
        if not match[1]:
            return f"<script>{inline(minified(web / match[2], '--target=es2015'))}</script>"
        main = inline(minified(web / match[2], "--format=esm"))
        return f'<script type="module">const packedEngine={ENGINE_GOES_HERE};{main}</script>'

    def picture(match: re.Match[str]) -> str:
        content = base64.b64encode((web / match[1]).read_bytes()).decode()
        return f'"data:image/svg+xml;base64,{content}"'

    page = re.sub(r'"([\w/-]+\.svg)"', picture, (web / "index.html").read_text("utf-8"))
    page = re.sub(
        r'<link rel="stylesheet" href="(.+?)">',
        lambda match: f"<style>{minified(web / match[1])}</style>",
        page,
    )
    page = re.sub(r'<script( type="module")? src="(.+?)"></script>', script, page)
    return page.split(ENGINE_GOES_HERE)


def main(dist: Path) -> None:
    session = dist / "web/session"
    wasm = gzip.compress((session / "session.wasm").read_bytes(), mtime=0)
    worker = minified(session / "worker.js", '--define:import.meta.url="blob:"')
    engine = literal({"worker": worker, "wasm": base64.b64encode(wasm).decode()})
    page = editor_page(dist / "web")
    (dist / "vivace.html").write_text(engine.join(page), "utf-8")

    # In older syntax, so that an old browser gets as far as saying that it is.
    element = Path(__file__).parent / "player/element.js"
    player = minified(element, "--target=es2020", "--loader:.css=text")
    script = f"(()=>{{const packedEngine={engine},editorPage={literal(page)};{player}}})();\n"
    (dist / "vivace.js").write_text(inline(script), "ascii")

    in_place = [f"--outdir={dist / 'web'}", "--allow-overwrite", "--log-level=warning"]
    scripts = sorted((dist / "web").rglob("*.js"))
    subprocess.run(["esbuild", *scripts, "--minify-whitespace", *in_place], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
