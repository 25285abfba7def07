import sharp from 'sharp';
import { MAX_IMAGE_PIXELS } from '#shared/limits';

/** Providers scale down anything larger themselves. */
const LONG_EDGE = 1568;

/** Quality gives way first, and then size. */
const STEPS = [85, 75, 60, 45]
  .map((quality) => ({ quality, edge: LONG_EDGE }))
  .concat([1100, 700].map((edge) => ({ quality: 45, edge })));

const FORMATS = new Set(['png', 'jpeg', 'webp', 'gif', 'heif', 'tiff']);

/** An upright JPEG without transparency or metadata, as a data URL. An error's message completes "The image ...". */
export async function shrinkImage(bytes: Uint8Array, maxChars: number): Promise<string> {
  if (bytes.length === 0) throw new Error('is empty');
  const { format, width, height } = await sharp(bytes, { limitInputPixels: false })
    .metadata()
    .catch(() => ({ format: '', width: 0, height: 0 }));
  if (!FORMATS.has(format)) throw new Error('is damaged, or is not a PNG, JPEG, WebP, GIF, AVIF or TIFF');
  if (width * height > MAX_IMAGE_PIXELS) throw new Error(`has more than ${MAX_IMAGE_PIXELS / 1e6} megapixels`);

  for (const { quality, edge } of STEPS) {
    const jpeg = await sharp(bytes, { autoOrient: true, failOn: 'error' })
      .resize(edge, edge, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: '#fff' })
      .jpeg({ quality })
      .toBuffer()
      .catch(() => Promise.reject(new Error('is damaged, or in a form that this system cannot decode')));
    const url = `data:image/jpeg;base64,${jpeg.toString('base64')}`;
    if (url.length <= maxChars) return url;
  }
  throw new Error('could not be made small enough');
}
