import type { Preview } from '@storybook/react-vite'
import type { CSSProperties } from 'react'
import { expect, waitFor } from 'storybook/test'

const IS_TEST = import.meta.env.MODE === 'test'

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame)

function sizeOfStory(viewMode: string): CSSProperties {
  // A software renderer pays for each pixel.
  if (IS_TEST) return { width: 240, height: 180 }
  return { height: viewMode === 'docs' ? 480 : '100vh' }
}

const preview: Preview = {
  tags: ['autodocs'],
  parameters: {
    layout: 'fullscreen',
    controls: { exclude: ['children'] },
    docs: { controls: { exclude: ['children'] } },
    options: {
      storySort: { order: ['Picking', ['PickableScene', 'What is drawn', 'Instances'], 'Applications'] },
    },
  },
  decorators: [
    (Story, { viewMode }) => (
      <div style={{ position: 'relative', ...sizeOfStory(viewMode) }}>
        <Story />
      </div>
    ),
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
