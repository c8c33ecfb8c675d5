import { MAX_PATCHES } from '../../../ground/lod.ts'
import { PATCH_CELLS } from '../../../ground/quadtree.ts'

/** Places a vertex of the one patch template. The bits of a patch are laid out in ground/lod.ts. */
export const patchGlsl = (): string => /* glsl */ `
uniform ivec4 terrainPatches[${MAX_PATCHES / 4}];
uniform int terrainApron;
uniform vec4 terrainSkirts;
attribute float patchIndex;

ivec2 terrainVertexTexel() {
  int index = int(patchIndex);
  int bits = terrainPatches[index >> 2][index & 3];
  ivec2 vertex = ivec2(position.xz);
  // Beside a coarser patch, each odd rim vertex slides onto an even one, so both rims are the same edges.
  // It slides towards the north-west or south-east corner, where sliding away would fold a triangle over.
  if (vertex.x == 0 && (bits & 0x100000) != 0) vertex.y &= ~1;
  if (vertex.x == ${PATCH_CELLS} && (bits & 0x200000) != 0) vertex.y += vertex.y & 1;
  if (vertex.y == 0 && (bits & 0x400000) != 0) vertex.x &= ~1;
  if (vertex.y == ${PATCH_CELLS} && (bits & 0x800000) != 0) vertex.x += vertex.x & 1;
  ivec2 block = ivec2(bits, bits >> 8) & 255;
  return min(terrainApron + ((block * ${PATCH_CELLS} + vertex) << ((bits >> 16) & 15)), terrainLast - terrainApron);
}

// How far a vertex hangs below the ground. Only skirts on the edge of a tile do; the others have no area.
float terrainSkirtDrop(ivec2 texel) {
  ivec4 fromEdges = ivec4(texel, terrainLast - texel).xzyw - terrainApron;
  vec4 isOwnSide = vec4(equal(vec4(position.y), vec4(1.0, 2.0, 3.0, 4.0)));
  return dot(terrainSkirts, isOwnSide * vec4(equal(fromEdges, ivec4(0))));
}
`
