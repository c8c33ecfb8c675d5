export type TerrainErrorCode =
  | 'invalid-option'
  | 'invalid-rule'
  | 'unknown-texture'
  | 'duplicate'
  | 'not-found'
  | 'invalid-json'
  | 'too-large'
  | 'load-failed'
  | 'unsupported-format'
  | 'invalid-file'
  | 'edit-conflict'
  | 'shader-failed'
  | 'not-exportable'
  | 'aborted'
  | 'disposed'

/** Why a terrain, an edit to it or one of its files was refused. */
export class TerrainError extends Error {
  override readonly name = 'TerrainError'
  readonly code: TerrainErrorCode

  constructor(code: TerrainErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}
