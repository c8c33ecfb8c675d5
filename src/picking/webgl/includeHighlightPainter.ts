import * as highlight from './highlight/index.ts'
import { highlightCode } from './WebGLBackend.ts'

/** Makes the painter part of the app, so that a first highlight shows in the very next frame. */
export function includeHighlightPainter(): void {
  highlightCode.provide(highlight)
}
