// All that the back end takes from this folder, which is a chunk of its own unless the app imports a highlight.
export { HighlightPrograms } from './HighlightPrograms.ts'
export { WebGLHighlightPainter } from './WebGLHighlightPainter.ts'
