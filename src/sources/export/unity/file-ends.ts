import { open } from 'node:fs/promises';

/** At most so many bytes from one end of a file. */
export async function readEnd(path: string, end: 'head' | 'tail', most: number): Promise<Buffer> {
  const file = await open(path);

  try {
    const { size } = await file.stat();
    const length = Math.min(size, most);
    const position = end === 'head' ? 0 : size - length;

    return (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
  } finally {
    await file.close();
  }
}
