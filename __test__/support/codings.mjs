import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";

/** A zstd frame of stored blocks, since Node 20 has no zstd. */
export function zstd(content, windowLog = 20) {
  const bytes = Buffer.from(content);
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3])];
  const blockSize = 65_536;
  for (let at = 0; at === 0 || at < bytes.length; at += blockSize) {
    const block = bytes.subarray(at, at + blockSize);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + blockSize >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** Each Content-Encoding as servers send it: `[title, header value, encoder]`. */
export const codings = [
  ["gzip", "gzip", gzipSync],
  ["x-gzip", "x-gzip", gzipSync],
  ["zlib deflate", "deflate", deflateSync],
  ["raw deflate", "deflate", deflateRawSync],
  ["br", "br", brotliCompressSync],
  ["zstd", "zstd", zstd],
];

/** Gzip members that inflate to this many MiB of one character, at about a thousand to one. */
export const gzipBomb = (mebibytes, fill = "a") =>
  Buffer.concat(Array(mebibytes).fill(gzipSync(Buffer.alloc(1 << 20, fill))));
