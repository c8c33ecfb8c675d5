import type { StorybookConfig } from '@storybook/react-vite'
import { mergeConfig } from 'vite'
import { showCode } from '../scripts/showCode/plugin.ts'
import { switchRenderer } from './renderer/plugin.ts'

/** No story imports the twins by name, so Vite would meet their packages late and reload the page. */
const TWINS = ['.storybook/renderer/*.webgpu.tsx', 'stories/**/*.webgpu.tsx']

const config: StorybookConfig = {
  framework: '@storybook/react-vite',
  stories: ['../stories/**/*.stories.tsx'],
  addons: ['@storybook/addon-docs', '@storybook/addon-vitest'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  viteFinal(vite) {
    // Vitest shows no docs, and has no toolbar.
    if (process.env.VITEST) return vite
    return mergeConfig(vite, { plugins: [showCode(), switchRenderer()], optimizeDeps: { entries: TWINS } })
  },
}

export default config
