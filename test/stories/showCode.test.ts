import { basename } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { storyApps } from '../../scripts/showCode/storyApps.ts'
import { typeErrors } from '../docs/typeErrors.ts'

test('"Show code" of every story is one file, which compiles and imports only packages', async () => {
  const files = {}
  for (const path of globSync('stories/**/*.stories.tsx', { absolute: true })) {
    const apps = await storyApps(path)
    expect(apps.size, `the stories of ${path} that are typed StoryObj<…>`).toBeGreaterThan(0)
    for (const [name, app] of apps) {
      expect(app).not.toMatch(/from '(\.|@?storybook)/)
      files[`${basename(path, '.stories.tsx')}.${name}.tsx`] = app
    }
  }
  expect(typeErrors('show-code', files)).toBe('')
})
