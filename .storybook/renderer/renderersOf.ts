/** The renderers that a story runs on. */
export function renderersOf({ tags }: { tags: string[] }): ('webgl' | 'webgpu')[] {
  if (tags.includes('webgpu-only')) return ['webgpu']
  return tags.includes('webgl-only') ? ['webgl'] : ['webgl', 'webgpu']
}
