// What the outlines of both GPU back ends store in their targets.
import { NearestFilter, RedFormat } from 'three'

/** What a silhouette is drawn with: whether the scene can cover it, or it lies on top. */
export const SILHOUETTE = { coverable: 0.5, onTop: 1 }

export const ONE_BYTE = { format: RedFormat, minFilter: NearestFilter, magFilter: NearestFilter }

/** An offset along a row is stored in a byte, about this middle. 0 stands for none. */
export const MIDDLE = 128
export const WIDEST_OUTLINE = MIDDLE - 2
