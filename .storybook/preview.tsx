import type { Preview } from '@storybook/react-vite'
import { Suspense, type CSSProperties } from 'react'
import { expect, waitFor } from 'storybook/test'
import { renderersOf } from './renderer/renderersOf.ts'
import { RendererContext, type RendererChoice } from './renderer/switchable.tsx'

const IS_TEST = import.meta.env.MODE === 'test'

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame)

function sizeOfStory(viewMode: string): CSSProperties {
  // A software renderer pays for each pixel.
  if (IS_TEST) return { width: 120, height: 90 }
  return { height: viewMode === 'docs' ? 480 : '100vh' }
}

const preview: Preview = {
  tags: ['autodocs'],
  globalTypes: {
    renderer: {
      description: 'The renderer of every story that runs on both',
      toolbar: {
        dynamicTitle: true,
        items: [
          { value: 'webgl', title: 'WebGLRenderer' },
          { value: 'webgpu', title: 'WebGPURenderer' },
          { value: 'fallback', title: 'WebGPURenderer on WebGL 2' },
        ],
      },
    },
  },
  initialGlobals: { renderer: 'webgl' },
  parameters: {
    layout: 'fullscreen',
    controls: { exclude: ['children'] },
    docs: { controls: { exclude: ['children'] } },
    options: {
      storySort: { order: ['Picking', ['PickableScene', 'What is drawn', 'Instances'], 'Applications'] },
    },
  },
  decorators: [
    (Story, { viewMode, globals, tags }) => {
      const renderer: RendererChoice = renderersOf({ tags }).includes('webgpu') ? globals.renderer : 'webgl'
      return (
        <div key={renderer} style={{ position: 'relative', ...sizeOfStory(viewMode) }}>
          <RendererContext value={renderer}>
            <Suspense>
              <Story />
            </Suspense>
          </RendererContext>
        </div>
      )
    },
  ],
  // A story that throws inside the canvas only logs, so its test must last until it has drawn.
  async afterEach({ canvasElement }) {
    if (!IS_TEST) return
    await waitFor(() => expect(canvasElement.querySelector('canvas[data-engine]')).not.toBeNull(), {
      timeout: 60_000,
    })
    for (let frame = 0; frame < 3; frame++) await nextFrame()
  },
}

export default preview
