const tables = new Map<string, Map<string, number[]>>();

/** Node only decodes code pages, so each is turned round from what every byte and pair of bytes decodes to. */
function tableOf(encoding: string): Map<string, number[]> {
  const table = new Map<string, number[]>();
  const learn = (...bytes: number[]): boolean => {
    const text = new TextDecoder(encoding).decode(Uint8Array.from(bytes), { stream: true });
    if (text.length === 1 && !table.has(text)) table.set(text, bytes);
    return text !== '';
  };
  for (let first = 0; first < 256; first++)
    if (!learn(first)) for (let second = 0x40; second < 256; second++) learn(first, second);
  return table;
}

export function encoded(text: string, encoding: string): Uint8Array {
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16();
  const table = tables.get(encoding) ?? tableOf(encoding);
  tables.set(encoding, table);
  return Uint8Array.from([...text].flatMap((letter) => table.get(letter) ?? fail(letter)));
}

function fail(letter: string): never {
  throw new Error(`the code page has no ${letter}`);
}
