import type { StorybookConfig } from '@storybook/react-vite'
import { showCode } from '../scripts/showCode/plugin.ts'

const config: StorybookConfig = {
  framework: '@storybook/react-vite',
  stories: ['../stories/**/*.stories.tsx'],
  addons: ['@storybook/addon-docs', '@storybook/addon-vitest'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  // Tests show no docs.
  viteFinal: (vite) =>
    process.env.VITEST ? vite : { ...vite, plugins: [...(vite.plugins ?? []), showCode()] },
}

export default config
