import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { normalizePath, parseSync, type Plugin } from 'vite'

const pathOf = (file: string): string => normalizePath(resolve(file))
const PREFIX = '\0switchable:'

/** A twin holds the WebGPU versions of some of a module's components. These are the twins of libraries. */
const LIBRARY_TWINS: Record<string, string> = {
  [pathOf('src/index.ts')]: pathOf('.storybook/renderer/pickable-scene.webgpu.tsx'),
  '@react-three/fiber': pathOf('.storybook/renderer/fiber.webgpu.tsx'),
}

/** The twin of a story's `Thing.tsx` is `Thing.webgpu.tsx`. */
function twinOf(module: string): string | undefined {
  const beside = module.replace(/\.tsx$/, '.webgpu.tsx')
  return LIBRARY_TWINS[module] ?? (beside !== module && existsSync(beside) ? beside : undefined)
}

function exportsOf(path: string): string[] {
  const { staticExports } = parseSync(path, readFileSync(path, 'utf8')).module
  return staticExports.flatMap(({ entries }) => entries.flatMap(({ exportName }) => exportName.name ?? []))
}

/** `module`, in which each component that its twin also has follows the toolbar. */
function switchableModule(module: string, twin: string): string {
  const components = exportsOf(twin).map(
    (
      name,
    ) => `export const ${name} = switchable(${name}OnWebGL, async () => (await import('${twin}')).${name})
      import { ${name} as ${name}OnWebGL } from '${module}'`,
  )
  return `import { switchable } from '${pathOf('.storybook/renderer/switchable.tsx')}'
    export * from '${module}'
    ${components.join('\n')}`
}

/** Lets the toolbar choose the renderer of stories that are written, and shown as code, for WebGL alone. */
export function switchRenderer(): Plugin {
  return {
    name: 'switch-renderer',
    enforce: 'pre',
    resolveId(source, importer) {
      if (!importer?.startsWith(pathOf('stories')) || importer.endsWith('.webgpu.tsx')) return null
      const module = source.startsWith('.') ? pathOf(resolve(importer, '..', source)) : normalizePath(source)
      // With no ending of its own, so that no plugin takes it for a file.
      return twinOf(module) ? `${PREFIX}${module}:` : null
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null
      const module = id.slice(PREFIX.length, -1)
      return switchableModule(module, twinOf(module)!)
    },
  }
}
