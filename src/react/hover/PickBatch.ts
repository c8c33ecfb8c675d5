import type { PickRequest, PickResult } from '../../picking/Picker.ts'
import type { PointPicker } from '../../picking/pointPicker.ts'

type DeepRequest = PickRequest & { depth: number }

/** Collects one frame's hover picks. Those that differ only in `depth` are made once, as deep as the deepest. */
export interface PickBatch {
  pick(picker: PointPicker, request: DeepRequest): Promise<PickResult>
  send(): void
}

interface SharedPick {
  picker: PointPicker
  request: DeepRequest
  result: Promise<PickResult>
  send(): void
}

function differOnlyInDepth(a: PickRequest, b: PickRequest): boolean {
  const names = Object.keys({ ...a, ...b }) as (keyof PickRequest)[]
  return names.every((name) => name === 'depth' || a[name] === b[name])
}

export function createPickBatch(): PickBatch {
  const picks: SharedPick[] = []

  function add(picker: PointPicker, request: DeepRequest): SharedPick {
    let send!: () => void
    const result = new Promise<PickResult>((resolve) => {
      send = () => resolve((async () => picker.pick(request))())
    })
    const shared = { picker, request, result, send }
    picks.push(shared)
    return shared
  }

  return {
    async pick(picker, request) {
      const shared =
        picks.find((other) => other.picker === picker && differOnlyInDepth(other.request, request)) ??
        add(picker, { ...request })
      shared.request.depth = Math.max(shared.request.depth, request.depth)
      const result = await shared.result
      return { ...result, hits: result.hits.slice(0, request.depth) }
    },
    send: () => picks.forEach((shared) => shared.send()),
  }
}
