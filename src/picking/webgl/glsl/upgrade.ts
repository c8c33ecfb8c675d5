// A raw shader in GLSL 1.00 must become 3.00, since only that has integer outputs and flat varyings.

/** Keywords and functions that 3.00 added. A 1.00 shader that has one of these words means something of its own. */
const NEWER_WORDS = /* @__PURE__ */ new RegExp(
  `\\b(?:${[
    'layout|centroid|smooth|case|uint|uvec[234]|mat[234]x[234]|[iu]sampler\\w+|sample|patch|filter|active|common|partition',
    'a?(?:sin|cos|tan)h|trunc|round|roundEven|modf|isnan|isinf|floatBitsToU?[iI]nt|u?intBitsToFloat',
    '(?:un)?pack(?:Snorm|Unorm|Half)2x16|outerProduct|transpose|determinant|inverse|dFd[xy]|fwidth',
    'texture(?:Size|Proj|Lod|Offset|Grad|ProjLod|ProjGrad)?|texelFetch',
  ].join('|')})\\b`,
  'g',
)

const renamed = (word: string): string => `pickOwn_${word}`

/** Those of the words that `upgrade` renames, each with its new name. */
export function newerNamesAmong(words: Iterable<string>): [word: string, renamed: string][] {
  return [...new Set(words)]
    .filter((word) => word.match(NEWER_WORDS)?.[0] === word)
    .map((word) => [word, renamed(word)])
}

export function newerNamesIn(source: string): [word: string, renamed: string][] {
  return newerNamesAmong(source.match(NEWER_WORDS) ?? [])
}

/** The macros do what three's prefix does for other materials. */
export function upgrade(source: string, stage: 'vertex' | 'fragment'): string {
  return [
    stage === 'vertex' ? '#define attribute in\n#define varying out' : '#define varying in',
    ...['2D', 'Cube'].flatMap((kind) => [
      `#define texture${kind} texture`,
      `#define texture${kind}Lod textureLod`,
    ]),
    '#define texture2DProj textureProj',
    '#define texture2DProjLod textureProjLod',
    source.replace(NEWER_WORDS, renamed).replaceAll('__VERSION__', '100'),
  ].join('\n')
}
