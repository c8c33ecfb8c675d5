interface Extension {
  FIRST_VERTEX_CONVENTION_WEBGL: number
  PROVOKING_VERTEX_WEBGL: number
  provokingVertexWEBGL(convention: number): void
}

/**
 * Which corner of a triangle its flat values come from. WebGL's is the last, which Direct3D and Metal emulate at
 * great cost; an extension allows the first.
 */
export class ProvokingVertex {
  private readonly extension: Extension | null
  private readonly usual: number

  constructor(gl: WebGLRenderingContext | WebGL2RenderingContext) {
    this.extension = gl.getExtension('WEBGL_provoking_vertex') as Extension | null
    this.usual = this.extension ? (gl.getParameter(this.extension.PROVOKING_VERTEX_WEBGL) as number) : 0
  }

  get canBeFirst(): boolean {
    return this.extension !== null
  }

  /** Runs `work` with the first corner, if that can be had. */
  first<T>(work: () => T): T {
    const { extension } = this
    extension?.provokingVertexWEBGL(extension.FIRST_VERTEX_CONVENTION_WEBGL)
    try {
      return work()
    } finally {
      extension?.provokingVertexWEBGL(this.usual)
    }
  }
}
