import type { Meta, StoryObj } from '@storybook/react-vite'
import { useCallback, useEffect, useState, type ReactElement } from 'react'
import type { WebGLRenderer } from 'three'
import { createStage, type Stage } from '../bench/picking/boxes.ts'
import './benchmarks/benchmarks.css'
import { Chart } from './benchmarks/Chart.tsx'
import { CONTESTS } from './benchmarks/contests.ts'
import { holdContest, type Score } from './benchmarks/holdContest.ts'

/** The benchmarks' renderer, and the unseen element that holds its canvas. */
interface Rig {
  stage: Stage
  backstage: HTMLDivElement
  rendererName: string
}

/** Scores, or the message of what went wrong. */
type Outcome = Score[] | string

function nameOf(renderer: WebGLRenderer): string {
  const gl = renderer.getContext()
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)
}

function useRig(): [Rig | undefined, (backstage: HTMLDivElement) => () => void] {
  const [rig, setRig] = useState<Rig>()
  const mount = useCallback((backstage: HTMLDivElement) => {
    const stage = createStage()
    const { renderer } = stage
    backstage.append(renderer.domElement)
    setRig({ stage, backstage, rendererName: nameOf(renderer) })
    return () => {
      renderer.dispose()
      renderer.forceContextLoss()
      renderer.domElement.remove()
    }
  }, [])
  return [rig, mount]
}

async function holdAll({ stage, backstage }: Rig, signal: AbortSignal, report: (outcome: Outcome) => void) {
  for (const contest of CONTESTS) {
    const outcome = await holdContest(contest, stage, backstage, signal).catch(String)
    if (signal.aborted) return
    report(outcome)
  }
}

function Benchmarks(): ReactElement {
  const [rig, mountRig] = useRig()
  const [outcomes, setOutcomes] = useState<Outcome[]>([])
  const [isStarted, setStarted] = useState(false)
  const isRunning = isStarted && outcomes.length < CONTESTS.length

  useEffect(() => {
    if (!rig || !isRunning) return
    const running = new AbortController()
    void holdAll(rig, running.signal, (outcome) => setOutcomes((before) => [...before, outcome]))
    return () => running.abort()
  }, [rig, isRunning])

  function toggle(): void {
    if (!isRunning) setOutcomes([])
    setStarted(!isRunning)
  }

  return (
    <div className="benchmarks">
      <header>
        <h1>Benchmarks on your GPU</h1>
        <p>
          Your renderer: <strong>{rig?.rendererName}</strong>
        </p>
        <p>
          They build large scenes, and take some minutes on a software renderer. Keep this tab in front. All
          methods must give the same answers, and a shorter bar is better.
        </p>
        <button onClick={toggle}>{isRunning ? 'Stop' : 'Run the benchmarks'}</button>
        <div ref={mountRig} className="benchmarks-backstage" />
      </header>
      <div aria-live="polite">
        {CONTESTS.map(({ title, note }, at) => {
          const outcome = outcomes.at(at)
          return (
            <section key={title}>
              <h2>{title}</h2>
              <p>{note}</p>
              {isRunning && at === outcomes.length && <strong>Measuring…</strong>}
              {typeof outcome === 'string' && <p role="alert">{outcome}</p>}
              {Array.isArray(outcome) && <Chart scores={outcome} />}
            </section>
          )
        })}
      </div>
    </div>
  )
}

/**
 * The project's published figures come from a software renderer. This page runs the main comparisons of
 * `npm run bench` in your browser, on your GPU. Nothing is sent anywhere.
 */
const meta: Meta = {
  title: 'Performance/Benchmarks',
  tags: ['webgl-only', 'draws-later'],
  render: () => <Benchmarks />,
}
export default meta

export const OnYourGpu: StoryObj = { name: 'On your GPU' }
