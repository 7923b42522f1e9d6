// gzip files, which the browser unpacks for the session. It takes one member and nothing after it,
// while `cat a.gz b.gz` is one file too. So each place where a member may end is tried in turn.

const largest = 2 ** 28;
const mostLayers = 4;
const mostFalseEnds = 24;

/** @type {(bytes: Uint8Array, at: number) => boolean} */
const startsMember = (bytes, at) =>
  bytes[at] === 0x1f && bytes[at + 1] === 0x8b && bytes[at + 2] === 8 && bytes[at + 3] < 32;

/**
 * Before what looks like another member, and then in any padding: a member may end in zeros too.
 * @param {Uint8Array} bytes
 */
function* possibleEnds(bytes) {
  for (let at = 0; (at = bytes.indexOf(0x1f, at + 1)) > 0;) if (startsMember(bytes, at)) yield at;
  let end = bytes.length;
  while ('\0\t\n\r '.includes(String.fromCharCode(bytes[end - 1]))) end--;
  if (bytes.length - end < 10) yield bytes.length;
  for (let at = end; at < Math.min(end + 10, bytes.length); at++) yield at;
}

/**
 * Null unless `member` is exactly one.
 * @param {Uint8Array<ArrayBuffer>} member
 * @param {number} room
 */
async function inflated(member, room) {
  const reader = new Blob([member])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'))
    .getReader();
  const pieces = [];
  for (let size = 0; size <= room; size += pieces[pieces.length - 1].length) {
    const result = await reader.read().catch(() => null);
    if (!result) return null;
    if (result.done) return new Blob(pieces);
    pieces.push(result.value);
  }
  throw new Error('It unpacks to over 256 MiB, which is the limit here.');
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function unpackMembers(bytes) {
  const members = [];
  let [start, size, falseEnds] = [0, 0, 0];
  for (const end of possibleEnds(bytes)) {
    const member = await inflated(bytes.subarray(start, end), largest - size);
    if (member) {
      members.push(member);
      if (!startsMember(bytes, end)) return new Blob(members);
      [start, size, falseEnds] = [end, size + member.size, 0];
    } else if (++falseEnds > mostFalseEnds) {
      break;
    }
  }
  throw new Error('The gzip data is damaged; download it again.');
}

/**
 * Any other file comes back as it is.
 * @param {Blob} file
 */
export async function unpacked(file) {
  for (let layer = 0; layer < mostLayers; layer++) {
    const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
    if (first !== 0x1f || second !== 0x8b) break;
    file = await unpackMembers(new Uint8Array(await file.arrayBuffer()));
  }
  return file;
}
