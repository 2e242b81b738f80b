// Turns a picture of a maze into something that Python can read.

import { toBytes } from "../bytes";

const MOST_PIXELS = 6_000_000;

/** As a PGM file, since Python has no Pillow here. Undefined for what is not a picture. */
export async function greyPicture(file: File): Promise<Uint8Array | undefined> {
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return undefined;
  const { width, height } = picture;
  const pen = width * height <= MOST_PIXELS && new OffscreenCanvas(width, height).getContext("2d");
  if (!pen) throw new Error(`${file.name} has too many pixels. Make it smaller.`);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(picture, 0, 0);
  const colours = pen.getImageData(0, 0, width, height).data;
  const header = toBytes(`P5 ${width} ${height} 255\n`);
  const grey = new Uint8Array(header.length + width * height);
  grey.set(header);
  for (let pixel = 0; pixel < width * height; pixel++) {
    // The brightest channel, so that a coloured route counts as floor.
    const channel = (index: number) => colours[4 * pixel + index] ?? 0;
    grey[header.length + pixel] = Math.max(channel(0), channel(1), channel(2));
  }
  return grey;
}
