/** The renderers that a story runs on. Terrain needs WebGLRenderer. */
export function renderersOf({ title, tags }: { title: string; tags: string[] }): ('webgl' | 'webgpu')[] {
  if (tags.includes('webgpu-only')) return ['webgpu']
  return tags.includes('webgl-only') || title.startsWith('Terrain/') ? ['webgl'] : ['webgl', 'webgpu']
}
