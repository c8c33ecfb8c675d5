import type { Meta, StoryObj } from '@storybook/react-vite'
import { PickProvider, SplatTerrain, TextureDatabase, useDeepPick } from 'pickable-scene'
import type { ReactElement } from 'react'
import { expect, fireEvent } from 'storybook/test'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { FileViewer, type FileViewerProps } from './terrain/FileViewer.tsx'
import { GroundReport } from './terrain/GroundReport.tsx'
import { BIOME_NAMES } from './terrain/island.ts'
import { IslandScene, type IslandSceneProps } from './terrain/IslandScene.tsx'
import { LoneIsland, type LoneIslandProps } from './terrain/LoneIsland.tsx'
import { RuleEditor, type RuleEditorProps } from './terrain/RuleEditor.tsx'

/** Textured ground from heights, a biome map and rules. Every height and texture here is made in the story. */
const meta: Meta<typeof SplatTerrain> = { title: 'Terrain/SplatTerrain', component: SplatTerrain }
export default meta

const range = (min: number, max: number, step: number) =>
  ({ control: { type: 'range', min, max, step } }) as const
const only = (...include: string[]): object => ({ controls: { include } })
const debug = { control: 'inline-radio', options: [undefined, 'biome', 'texture', 'slope', 'rule'] } as const

/** The props that the docs list, but that the island sets itself. */
const FIXED =
  'heightmap biomeMap paint size heightScale textures biomes database signal onProgress onEdit onError ref canvas'.split(
    ' ',
  )

/** Meadow, forest, desert and tundra, each with its own rules for ten textures. */
export const Island: StoryObj<IslandSceneProps> = {
  args: {
    seed: 1,
    trees: true,
    blendRadius: 2,
    biomeBlend: 14,
    heightBlend: 0.6,
    noise: { altitude: 1.5, slope: 5, scale: 8 },
  },
  argTypes: {
    ...Object.fromEntries(FIXED.map((name) => [name, { control: false }])),
    seed: range(1, 9, 1),
    blendRadius: range(0, 8, 0.5),
    biomeBlend: range(0, 64, 2),
    heightBlend: range(0, 1, 0.05),
    debug,
  },
  render: (args) => <IslandScene {...args} camera={[150, 345, 900]} target={[18, 0, 55]} />,
}

/** Given only heights, and no canvas, it brings a camera, light and controls, and fits its built-in rules. */
export const Alone: StoryObj<LoneIslandProps> = {
  args: { heightScale: 1, blendRadius: 2, heightBlend: 0.6, noise: { altitude: 3, slope: 5 } },
  argTypes: {
    heightScale: range(0.2, 3, 0.1),
    blendRadius: range(0, 8, 0.5),
    heightBlend: range(0, 1, 0.05),
    debug,
  },
  parameters: only('heightScale', 'blendRadius', 'heightBlend', 'noise', 'debug'),
  render: (args) => <LoneIsland {...args} />,
}

/** The terrain follows edits to its `TextureDatabase`. Click the ground to find the rule that chose it. */
export const EditRules: StoryObj<RuleEditorProps> = {
  argTypes: { debug },
  parameters: only('debug'),
  render: (args) => <RuleEditor {...args} />,
}

/** The editor's controls, and what they save. */
export const ChangeBands: StoryObj<RuleEditorProps> = {
  ...EditRules,
  tags: ['!dev', '!autodocs'],
  async play({ canvas }) {
    const press = async (name: string): Promise<boolean> =>
      fireEvent.click(await canvas.findByRole('button', { name }, { timeout: 60_000 }))
    await press('Remove band 3')
    await press('Add a top band')
    await press('Add a band')
    await fireEvent.change(await canvas.findByLabelText('Top of band 2'), { target: { value: '96' } })
    const [, json] = decodeURIComponent(canvas.getByRole('link').getAttribute('href') ?? '').split('json,')
    const tundra = TextureDatabase.fromJSON(json).getBiome(BIOME_NAMES.indexOf('tundra'))
    await expect(tundra.altitude.slice(1).map((band) => band.upTo)).toEqual([84, 96, 152, undefined])
  },
}

function Sidebar({ depth }: { depth: number }): ReactElement {
  const { hits } = useDeepPick(depth)
  const ground = hits.find((hit) => hit.terrain)?.terrain
  return (
    <Panel title="Down to the ground">
      <HitList hits={hits} empty="Click the trees or the water." />
      {ground && <GroundReport ground={ground} biomeNames={BIOME_NAMES} />}
    </Panel>
  )
}

/** A click passes through trees and water. The terrain's hit tells the biome, the texture and the rule. */
export const PickThrough: StoryObj<{ depth: number }> = {
  args: { depth: 12 },
  argTypes: { depth: range(1, 32, 1) },
  parameters: only('depth'),
  render: ({ depth }) => (
    <PickProvider>
      <IslandScene
        seed={1}
        trees
        biomeBlend={14}
        noise={{ altitude: 1.5, slope: 5, scale: 8 }}
        camera={[-430, 95, 420]}
        target={[-270, 10, 150]}
      />
      <Sidebar depth={depth} />
    </PickProvider>
  ),
}

/** Drop a GeoTIFF, PNG, .hgt, ASCII grid or RAW file. With no other props, the terrain frames and textures itself. */
export const OpenFile: StoryObj<FileViewerProps> = {
  args: { exaggeration: 1 },
  argTypes: { exaggeration: range(0.5, 5, 0.5) },
  parameters: only('exaggeration'),
  render: (args) => <FileViewer {...args} />,
}

/** What the viewer shows while it reads a file, after it, and when the file is no heightmap. */
export const DropFiles: StoryObj<FileViewerProps> = {
  ...OpenFile,
  tags: ['!dev', '!autodocs'],
  async play({ canvas }) {
    const patience = { timeout: 60_000 }
    function drop(name: string, text: string): void {
      const dataTransfer = new DataTransfer()
      dataTransfer.items.add(new File([text], name))
      canvas
        .getByLabelText('Open a file')
        .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }))
    }
    await canvas.findByText(/257×257 samples/, {}, patience)
    drop('page.tif', '<!doctype html><title>Not found</title>')
    await expect(await canvas.findByRole('alert', {}, patience)).toHaveTextContent(/page\.tif.*HTML/)
    await expect(canvas.queryByText(/257×257 samples/)).toBeNull()
    drop('oblong.r16', 'x'.repeat(24))
    const width = await canvas.findByLabelText('width, in samples', {}, patience)
    await fireEvent.change(width, { target: { value: '4' } })
    await fireEvent.click(canvas.getByText('Apply'))
    await canvas.findByText(/4×3 samples/, {}, patience)
    drop('plain.asc', `ncols 300\nnrows 200\ncellsize 10\n${'7 '.repeat(60_000)}`)
    await canvas.findByRole('progressbar', {}, patience)
    await canvas.findByText(/300×200 samples, from 7.0/, {}, patience)
  },
}
