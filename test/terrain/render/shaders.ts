// The `shader` options of shader.browser.test.ts in GLSL. Their twins in TSL are in test/webgpu/terrain/shaders.ts.

/**
 * Shows wet sand in `color`, which is live, and makes grass at 45 degrees glow green. It discards grass south of an
 * edge. The result gives the option for an edge, and no new edge may need a compile.
 */
export function tinted(color) {
  // three has a fogColor and a rand of its own.
  const fogColor = { value: color }
  const fragment = `
    uniform float edge; // discard
    float rand(vec2 at) { return step(abs(at.x - 45.0), 0.5); }
    albedo = fogColor * weights['wet sand'];
    emissive.g = weights.grass * rand(vec2(slope)) + weights.missing;
    if (position.z > edge && weights.grass > 0.5) discard;`
  return (edge) => ({ uniforms: { fogColor, edge: { value: edge } }, fragment })
}

/** Shows the texture "paint" in blue, and discards all within `radius.value` of the middle. */
export function pit() {
  const radius = { value: 0 }
  const fragment = `
    if (length(position.xz) < radius) discard;
    albedo = mix(albedo, vec3(0.0, 0.0, 1.0), weights.paint + weights.unknown);`
  return { radius, shader: { uniforms: { radius }, fragment } }
}

/** Each kind of mistake: what the shader does, the shader, and what the error must say. */
export const mistakes = () => [
  ['does not compile', { fragment: 'albedo *= 0.5;\nalbedo = colour;' }, /0:2: 'colour'/],
]

/** One in the other renderer's language, and what its refusal must say. */
export const foreign = [(surface) => surface, /webgpu/]
