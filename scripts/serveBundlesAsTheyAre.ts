import type { Plugin } from 'vite'

/** A package that Vite has bundled ahead, in its cache or in Storybook's. */
const BUNDLE = /\/\.cache\/.*\/deps\//

function skipBundles(plugin: Plugin): void {
  const hook = typeof plugin.transform === 'function' ? { handler: plugin.transform } : plugin.transform
  if (!hook) return
  plugin.transform = {
    ...hook,
    handler(code, id, options) {
      return BUNDLE.test(id) ? null : hook.handler.call(this, code, id, options)
    },
  }
}

/**
 * Halves the time until the first browser test runs. Vitest would parse megabytes of three and drei so that
 * they could be mocked, which no test does, and Vite would inline source maps twice their size.
 */
export function serveBundlesAsTheyAre(): Plugin {
  return {
    name: 'serve-bundles-as-they-are',
    enforce: 'post',
    configResolved({ plugins }) {
      plugins.filter(({ name }) => name.startsWith('vitest')).forEach(skipBundles)
    },
    transform: { filter: { id: BUNDLE }, handler: (code) => ({ code, map: { mappings: '' } }) },
  }
}
