import type { Plugin } from 'vite'
import { storyApps } from './storyApps.ts'

/** Gives each story's "Show code" and "Copy code" a whole app, in place of Storybook's guess from the render. */
export function showCode(): Plugin {
  return {
    name: 'show-code',
    transform: {
      filter: { id: /\.stories\.tsx$/ },
      async handler(code, path) {
        const assignments = [...(await storyApps(path))].map(([name, app]) => {
          const source = JSON.stringify({ code: app, language: 'tsx', type: 'code' })
          const docs = `{ ...${name}.parameters?.docs, source: ${source} }`
          return `${name}.parameters = { ...${name}.parameters, docs: ${docs} };`
        })
        return { code: [code, ...assignments].join('\n'), map: null }
      },
    },
  }
}
