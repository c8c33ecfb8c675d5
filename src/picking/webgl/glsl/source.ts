import { ShaderChunk } from 'three'

const COMMENT = /\/\*[^]*?\*\/|\/\/[^\n]*/g
const INCLUDE = /^[ \t]*#include +<([\w\d./]+)>/gm

export function withoutComments(source: string): string {
  return source.replace(COMMENT, ' ')
}

/** The text that the compiler will see, but for three's prefix: with no comments, and each chunk in its place. */
export function resolve(source: string): string {
  return withoutComments(source).replace(INCLUDE, (include, name: string) => {
    const chunk: string | undefined = Reflect.get(ShaderChunk, name)
    return chunk === undefined ? include : resolve(chunk)
  })
}
