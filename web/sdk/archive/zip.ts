/** A file inside an archive. Nothing is unpacked until it is opened. */
export interface Member {
  name: string;
  open(): Promise<ReadableStream<Uint8Array<ArrayBuffer>>>;
}

// Signatures and sizes from PKWARE's APPNOTE, section 4.3.
const END_RECORD = 0x06054b50;
const END_RECORD_SIZE = 22;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_LOCATOR_SIZE = 20;
const ZIP64_EXTRA = 1;
const IN_ZIP64_EXTRA = 0xffffffff;
const MAX_COMMENT = 0xffff;
const DEFLATED = 8;

/** Lists a zip from its directory alone, so that gigabytes of photos and video are never read. */
export async function listZip(zip: Blob): Promise<Member[]> {
  const directory = await readDirectory(zip);
  const members: Member[] = [];
  for (let at = 0; at < directory.byteLength;) {
    const short = (offset: number) => directory.getUint16(at + offset, true);
    const extraAt = at + 46 + short(28);
    const extraEnd = extraAt + short(30);
    const name = new TextDecoder().decode(new Uint8Array(directory.buffer, at + 46, short(28)));

    // A field too big for 32 bits stands in the zip64 extra field, in this order.
    let wideAt = findZip64Extra(directory, extraAt, extraEnd);
    const [, packedSize = 0, headerAt = 0] = [24, 20, 42].map((offset) => {
      const value = directory.getUint32(at + offset, true);
      return value === IN_ZIP64_EXTRA ? Number(directory.getBigUint64((wideAt += 8) - 8, true)) : value;
    });

    const deflated = short(10) === DEFLATED;
    members.push({ name, open: () => openMember(zip, headerAt, packedSize, deflated) });
    at = extraEnd + short(32);
  }
  return members;
}

async function readDirectory(zip: Blob): Promise<DataView> {
  const tailSize = Math.min(zip.size, ZIP64_LOCATOR_SIZE + END_RECORD_SIZE + MAX_COMMENT);
  const tail = await read(zip, zip.size - tailSize, tailSize);
  let end = tailSize - END_RECORD_SIZE;
  while (end >= 0 && tail.getUint32(end, true) !== END_RECORD) end--;
  if (end < 0) throw new Error("the zip is cut off; download it again");

  const locator = end - ZIP64_LOCATOR_SIZE;
  if (locator < 0 || tail.getUint32(locator, true) !== ZIP64_LOCATOR) {
    return read(zip, tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const wide = await read(zip, Number(tail.getBigUint64(locator + 8, true)), 56);
  return read(zip, Number(wide.getBigUint64(48, true)), Number(wide.getBigUint64(40, true)));
}

function findZip64Extra(directory: DataView, start: number, end: number): number {
  let at = start;
  while (at + 4 <= end && directory.getUint16(at, true) !== ZIP64_EXTRA) {
    at += 4 + directory.getUint16(at + 2, true);
  }
  return at + 4;
}

async function openMember(zip: Blob, headerAt: number, packedSize: number, deflated: boolean) {
  const header = await read(zip, headerAt, 30);
  const start = headerAt + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = zip.slice(start, start + packedSize).stream();
  return deflated ? packed.pipeThrough(new DecompressionStream("deflate-raw")) : packed;
}

async function read(blob: Blob, start: number, size: number): Promise<DataView> {
  if (start + size > blob.size) throw new Error("the zip is damaged; download it again");
  return new DataView(await blob.slice(start, start + size).arrayBuffer());
}
