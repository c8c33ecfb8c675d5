import type { Meta, StoryObj } from '@storybook/react-vite'
import { PickProvider } from 'pickable-scene'
import { Editor, type EditorProps } from './editor/Editor.tsx'

/** `useTerrainBrush` sculpts, paints and cuts. `<Scatter>` plants trees on the forest texture, and follows each edit. */
const meta: Meta<EditorProps> = {
  title: 'Terrain/Editor',
  args: { treeSpacing: 3.5 },
  argTypes: {
    treeSpacing: {
      description: 'Metres between trees.',
      control: { type: 'range', min: 2, max: 10, step: 0.5 },
    },
  },
  render: (args) => (
    <PickProvider>
      <Editor {...args} />
    </PickProvider>
  ),
}
export default meta

export const ShapeAnIsland: StoryObj<EditorProps> = {}
