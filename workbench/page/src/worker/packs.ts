/** Files for Python's file system, as workbench/web/site/packs.py packs them. */

export interface PackedFile {
  path: string;
  content: Uint8Array;
}

const NEWLINE = 10;

export function succeeded(response: Response): Response {
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  return response;
}

export async function fetchPack(url: URL): Promise<PackedFile[]> {
  const response = succeeded(await fetch(url, { cache: "no-cache" })); // the site may have been exported again
  const unzipped = new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
  return unpacked(new Uint8Array(await unzipped.arrayBuffer()));
}

function unpacked(pack: Uint8Array): PackedFile[] {
  let end = pack.indexOf(NEWLINE) + 1;
  const sizes: Record<string, number> = JSON.parse(new TextDecoder().decode(pack.subarray(0, end)));
  return Object.entries(sizes).map(([path, size]) => {
    end += size;
    return { path, content: pack.subarray(end - size, end) };
  });
}
